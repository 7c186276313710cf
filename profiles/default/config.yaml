cores: all
scheduler: greedy
keep-going: true
rerun-incomplete: true
# Paths carry a digest of all that a result depends on, so other triggers would only repeat work.
rerun-triggers: mtime
quiet: [host, reason]
# The workflow takes a lock of its own, which cannot outlive a killed run.
nolock: true
