# shellcheck shell=bash
# Shared by the scripts. Sourcing it moves to the repository's root.

cd -P "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.." || exit

# Debian 12 and Ubuntu 24.04 both package this release.
export LLVM_VERSION=19
export TIDY_PLUGIN=build/lint/archgrid/libtidy_plugin.so

die() {
  echo "${0##*/}: $*" >&2
  exit 2
}

# One a core, and at least two.
job_count() {
  local cores
  cores=$(nproc)
  echo $((cores > 2 ? cores : 2))
}

# Runs a command and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}

# Usage: ensure_toolkits PATH_OF_ARCHGRID [--with cuquantum]
ensure_toolkits() {
  local version
  for version in 12.8 13.0; do
    "$1" toolkit install "$version" --if-missing "${@:2}"
  done
}

# Python for the browser tests and the linters, in build/python.
ensure_python_tools() {
  cmp -s tests/requirements.txt build/python/requirements.txt && return
  /usr/bin/python3 -m venv --clear build/python &&
    build/python/bin/pip install --quiet --requirement tests/requirements.txt &&
    cp tests/requirements.txt build/python/
}

# Programs that the distributions lack, in build/conda.
ensure_conda_tools() {
  local tools=(actionlint docker-compose) micromamba
  [[ $(cat build/conda/tools 2>/dev/null) == "${tools[*]}" ]] && return
  quietly scripts/build && micromamba=$(build/archgrid obtain-micromamba) &&
    quietly "$micromamba" create --yes --prefix "$PWD/build/conda" --override-channels --channel conda-forge "${tools[@]}" &&
    echo "${tools[*]}" >build/conda/tools
}
