# snakemake --workflow-profile profiles/slurm. Each job brings its own memory and time.
executor: slurm
jobs: 100
latency-wait: 60
# A job that ran out of time or memory asks for more, and goes on where it stopped.
retries: 1
# Without accounting, sacct would never tell that a job has ended.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
# To name an account or a partition, remove the next line and set them:
slurm-no-account: true
# default-resources: {slurm_account: NAME, slurm_partition: NAME}

# As in the default profile.
scheduler: greedy
keep-going: true
rerun-incomplete: true
rerun-triggers: mtime
quiet: [host, reason]
nolock: true
