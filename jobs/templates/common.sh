#SBATCH --signal=@signal@
#SBATCH --requeue
#SBATCH --open-mode=append
@sbatch@

folder=@folder_word@
launcher=(@launcher@)
max_requeues=@max_requeues@

# USR1 warns of the time limit, and TERM means that Slurm is ending the job, as scancel does.
stopping='' cancelled='' child=''
stop() {
  stopping=yes
  if [[ $child ]]; then kill -USR1 "$child" 2>/dev/null; fi
}
trap stop USR1
trap 'cancelled=yes; stop' TERM

# A batch shell is no login shell, and may not have inherited `module`.
command -v module >/dev/null || module() {
  unset -f module
  # shellcheck source=/dev/null
  source "$MODULESHOME/init/bash" 2>/dev/null || source /etc/profile
  module "$@"
}
module load @modules@ || exit 1
@setup@

# rank NOTE COMMAND... runs one rank. Launchers kill the others when one exits with 3 or 75, and may
# report that kill instead, so these codes reach the batch shell through the file NOTE.
# shellcheck disable=SC2317
rank() {
  trap : USR1 TERM
  "${@:2}"
  local code=$?
  case $code in
    2 | 138) echo "$code" >"$1" ;;
    3 | 75) echo "$code" >"$1" && code=0 ;;
  esac
  return "$code"
}

# Runs a command on all ranks, and returns Lissom's exit code.
launch() {
  local note=$folder/.exit-$job code
  rm -f "$note"
  if [[ $stopping ]]; then return 75; fi
  # In the background, since the shell holds back its traps while a foreground command runs.
  "${launcher[@]}" bash -c "$(declare -f rank); rank \"\$@\"" lissom "$note" "$@" &
  child=$!
  if [[ $stopping ]]; then stop; fi
  while kill -0 "$child" 2>/dev/null; do wait "$child"; done
  wait "$child"
  code=$? child=''
  if [[ -s $note ]]; then code=$(<"$note"); fi
  rm -f "$note"
  # 138 is a death by USR1, which came before the launcher or the rank had begun any work.
  return $((code == 138 ? 75 : code))
}

run_and_requeue() {
  local restarts=${SLURM_RESTART_COUNT:-0} code state
  echo "job $job: start $((restarts + 1)) at $(date '+%F %T')"
  launch "$@"
  code=$?
  if ((code != 75)); then exit "$code"; fi

  # After scancel the ranks may stop before TERM reaches this shell.
  state=$(squeue --noheader --states=all --format=%T --jobs="$job" 2>/dev/null)
  if [[ $cancelled || $state == CANCELLED || $state == COMPLETING ]]; then
    echo "job $job: ended by Slurm; submit it again to go on"
  elif ((restarts >= max_requeues)); then
    echo "job $job: unfinished, and max_requeues is $max_requeues; submit it again to go on"
  else
    echo "job $job: unfinished; requeue $((restarts + 1)) of at most $max_requeues"
    scontrol requeue "$job" || echo "job $job: Slurm refused to requeue it; submit it again to go on"
  fi
  exit 75
}
