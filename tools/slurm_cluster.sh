#!/usr/bin/env bash
# A Slurm cluster of two nodes, n1 and n2, that lives in one folder of this machine. It needs root
# and Debian's slurm-wlm and munge, and uses nothing of a Slurm that the machine may belong to.
#
#   tools/slurm_cluster.sh start FOLDER && export SLURM_CONF=FOLDER/slurm.conf
#   tools/slurm_cluster.sh stop FOLDER
set -euo pipefail
PATH=$PATH:/usr/sbin

fail() {
  echo "slurm_cluster.sh: $1" >&2
  exit 1
}

# Below the ports that the kernel hands out, so that nothing takes them by chance.
find_ports() {
  local port
  while :; do
    first_port=$((20000 + RANDOM % 10000))
    for port in "$first_port" $((first_port + 1)) $((first_port + 2)); do
      if grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; then continue 2; fi
    done
    return
  done
}

write_config() {
  local host address binding=NoCtldInAddrAny,NoInAddrAny
  host=$(hostname -s)
  # Slurm can listen on the address of the host's name or on all addresses, and on no other.
  address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }') || true
  if [[ $address != 127.* ]]; then
    echo "$host is not a loopback name, so only the munge key keeps other hosts out." >&2
    address=127.0.0.1 binding=
  fi
  cat >"$SLURM_CONF" <<END
ClusterName=lissom-scratch-$first_port
SlurmctldHost=$host($address)
SlurmctldPort=$first_port
${binding:+CommunicationParameters=$binding}
SlurmUser=root
# A requeued job waits for its old credential to expire.
AuthInfo=socket=$folder/munge.socket,cred_expire=5
MessageTimeout=60
KillWait=3
MailProg=/bin/true
StateSaveLocation=$folder/state
SlurmctldPidFile=$folder/slurmctld.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdPidFile=$folder/%n.pid
SlurmdLogFile=$folder/%n.log
SlurmdSpoolDir=$folder/%n/spool
# A shared TmpFS breaks PMIx.
TmpFS=$folder/%n/tmp
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerType=sched/builtin
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MinJobAge=3600
# MPI names temporary files after the job, so clusters on one machine must not share numbers.
FirstJobId=$((first_port * 1000))
ReturnToService=2
NodeName=n1 NodeHostname=$host NodeAddr=$address Port=$((first_port + 1)) CPUs=8
NodeName=n2 NodeHostname=$host NodeAddr=$address Port=$((first_port + 2)) CPUs=8
PartitionName=scratch Nodes=n1,n2 Default=YES State=UP
END
}

# wait_until SECONDS COMMAND...
wait_until() {
  local deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

nodes_are_idle() { [[ $(sinfo --noheader --format='%T %D' 2>/dev/null) == "idle 2" ]]; }
queue_is_empty() { [[ -z $(squeue --noheader 2>/dev/null) ]]; }

# Whether a process is a daemon of this cluster, and not another with a reused number.
is_ours() { grep -qsF "$folder/" "/proc/$1/cmdline"; }
is_gone() { ! is_ours "$1"; }
pid_of() { tr -dc 0-9 2>/dev/null <"$folder/$1.pid" || true; }

start() {
  ((EUID == 0)) || fail "starting Slurm needs root"
  [[ $folder =~ ^[[:alnum:]/._-]{1,70}$ ]] || fail "Slurm's sockets need a short, plain path"
  mkdir -p "$folder"
  # Sockets left by an earlier job with the same number would break the launch.
  [[ -z $(ls -A "$folder") ]] || fail "$folder is not empty"
  mkdir -p "$folder"/{state,n1/spool,n1/tmp,n2/spool,n2/tmp}
  find_ports
  write_config
  exec 3>&2
  trap 'tail -n 20 "$folder"/*.log >&3; stop' EXIT
  (umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
  {
    # --force accepts a folder that other users cannot enter.
    munged --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
      --pid-file="$folder/munged.pid" --log-file="$folder/munged.log" \
      --seed-file="$folder/munge.seed" --origin=127.0.0.1
    slurmctld -f "$SLURM_CONF"
    slurmd -f "$SLURM_CONF" -N n1
    slurmd -f "$SLURM_CONF" -N n2
  } &>"$folder/start.log" 3>&-
  wait_until 120 nodes_are_idle || fail "the nodes did not come up"
  trap - EXIT
}

stop() {
  local daemon pid
  grep -qs '^ClusterName=lissom-scratch-' "$SLURM_CONF" || fail "$folder holds no scratch cluster"
  if is_ours "$(pid_of slurmctld)"; then
    # Jobs would outlive their daemons.
    scancel --partition=scratch || true
    wait_until 60 queue_is_empty || echo "Some jobs did not end." >&2
  fi
  for daemon in n1 n2 slurmctld munged; do
    pid=$(pid_of "$daemon")
    if [[ $pid ]] && is_ours "$pid"; then
      kill "$pid" || true
      wait_until 20 is_gone "$pid" || kill -KILL "$pid" || true
    fi
  done
}

[[ $# == 2 && $1 =~ ^(start|stop)$ ]] || fail "expected start FOLDER or stop FOLDER"
folder=$(realpath -m "$2")
unset "${!SLURM_@}" "${!SINFO_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
export SLURM_CONF=$folder/slurm.conf
"$1"
