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

# Prints the path of the one on the PATH, or else of the release that archgrid itself would download.
find_micromamba() {
  local sha256 url program=${XDG_DATA_HOME:-$HOME/.local/share}/archgrid/tools/micromamba
  command -v micromamba && return
  read -r _ sha256 url < <(grep "^$(uname -m) " agent/toolkits/data/micromamba.txt)
  if ! sha256sum --check --status <<<"$sha256 $program" 2>/dev/null; then
    curl --fail --silent --show-error --location --retry 3 --create-dirs --output "$program" "${ARCHGRID_MICROMAMBA_URL:-$url}" ||
      die "cannot download micromamba; put it on the PATH, or set ARCHGRID_MICROMAMBA_URL to a copy of $url"
    sha256sum --check --status <<<"$sha256 $program" || die "the download of micromamba has the wrong SHA-256"
  fi
  chmod u+x "$program"
  echo "$program"
}

# Usage: conda_create FOLDER PACKAGE...   Does nothing if the folder was made with the same packages.
conda_create() {
  local micromamba
  [[ $(cat "$1/packages" 2>/dev/null) == "$*" ]] && return
  rm -rf "$1"
  micromamba=$(find_micromamba) &&
    quietly "$micromamba" create --yes --always-copy --prefix "$1" --override-channels --channel conda-forge "${@:2}" &&
    echo "$*" >"$1/packages"
}

# Programs that the distributions lack, in build/conda.
ensure_conda_tools() {
  conda_create "$PWD/build/conda" actionlint docker-compose act mailpit
}

# Usage: configure_release FOLDER [CPU]
configure_release() {
  local cpu=${2:-$(uname -m)} fresh=()
  scripts/install-toolchain "$cpu"
  # CMake would keep another compiler that the folder was set up with.
  [[ $1/CMakeCache.txt -nt build/toolchain/$cpu/recipe ]] || fresh=(--fresh)
  cmake --preset release -B "$1" -DARCHGRID_CPU="$cpu" "${fresh[@]}"
}
