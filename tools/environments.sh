# shellcheck shell=bash
# Python environments, which all clones of one user share. Sourced by dev.

cache_folder=${XDG_CACHE_HOME:-$HOME/.cache}/lissom
requirements_folder=$(dirname "${BASH_SOURCE[0]}")/requirements

# Prints the Python that environments are made from. The system's comes first, because the pinned
# versions have wheels for it.
base_python() {
  local candidate check='import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'
  for candidate in /usr/bin/python3 python3 python3.12 python3.11; do
    if "$candidate" -c "$check" 2>/dev/null; then
      "$candidate" -c 'import sys; print(sys.executable)'
      return
    fi
  done
  echo "Found no Python 3.11 or later with its venv module (the package python3-venv)." >&2
  return 1
}

# environment [--as-listed] NAME... prints the interpreter of an environment that holds the lists
# requirements/NAME.txt, and makes it first if need be. It is named after the content of the
# lists, so a changed pin gives a new environment and leaves other clones theirs. --as-listed
# ignores what the packages say they need.
environment() (
  set -euo pipefail
  options=()
  if [[ $1 == --as-listed ]]; then
    options=(--no-deps --ignore-requires-python)
    shift
  fi
  python=$(base_python)
  lists=()
  for name in "$@"; do lists+=("$requirements_folder/$name.txt"); done
  key=$({ echo "$python" && "$python" --version && uname -m && cat "${lists[@]}"; } | sha256sum)
  folder=$cache_folder/python/$name-${key:0:16}

  if [[ ! -e $folder/complete ]]; then
    mkdir -p "$cache_folder/python"
    exec 9>"$folder.lock"
    flock 9 || echo "Cannot lock $folder.lock; do not start another install meanwhile." >&2
    # An environment cannot be renamed into place, so its last file marks it as whole.
    if [[ ! -e $folder/complete ]]; then
      echo "Making the Python environment $folder" >&2
      rm -rf "$folder"
      unset PYTHONPATH
      "$python" -m venv "$folder" >&2
      "$folder/bin/python" -m pip install --quiet --disable-pip-version-check --only-binary :all: \
        "${options[@]}" "${lists[@]/#/--requirement=}" >&2
      touch "$folder/complete"
    fi
  fi
  echo "$folder/bin/python"
)

# Prints a folder with LagrangeBench, for the PYTHONPATH of the environment that has PyTorch.
lagrangebench_path() {
  local python
  python=$(environment --as-listed lagrangebench) || return
  "$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'
}

# VTK 9.3.1 has Linux wheels for x86-64 alone, up to Python 3.12.
old_vtk_has_wheel() {
  [[ $(uname -m) == x86_64 ]] &&
    "$(base_python)" -c 'import sys; sys.exit(sys.version_info >= (3, 13))'
}
