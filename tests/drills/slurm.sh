#!/usr/bin/env bash
# Starts a one-node Slurm, runs a command on it (by default slurm.py), and stops it.
# Needs root, and Debian's slurm-wlm, munge and iproute2. The cluster has namespaces of its own:
# it sees only loopback, changes no system file, and ends with this script.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if [[ -z ${IN_OWN_NAMESPACES:-} ]]; then
    IN_OWN_NAMESPACES=1 exec timeout -k 10 1800 \
        unshare --net --mount --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

hostname localhost
ip link set lo up
# Slurm resolves no name while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo
# Snakemake's inner srun drops SLURM_CONF, so the configuration must be in its usual place.
for folder in /etc/slurm /etc/munge /run /var/lib/munge /var/log; do
    mount -t tmpfs -o mode=755 none "$folder"
done
mkdir -p /var/log/munge /run/munge /run/slurm/state /run/slurm/spool
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=drill
SlurmctldHost=localhost
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldLogFile=/var/log/slurmctld.log
SlurmdLogFile=/var/log/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
MinJobAge=3600
NodeName=localhost CPUs=$(nproc) RealMemory=8000
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
CONF
mungekey --create
munged --force
slurmctld
slurmd
for _ in $(seq 30); do
    [[ $(sinfo --noheader --format=%t) == idle ]] && break
    sleep 1
done
sinfo

if (($#)); then "$@"; else python "$here/slurm.py"; fi
