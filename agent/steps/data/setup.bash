# shellcheck shell=bash disable=SC1090,SC1091,SC2317 # the files are the host's, and the script calls these functions
# Runs the script $0, and writes the environment that it leaves to the file $1.
archgrid_environment=$1
set --

# These are functions of a login shell, which a step is not. Each is loaded at its first use.
if ! type module &>/dev/null; then
  module() {
    unset -f module
    local file
    for file in "${MODULESHOME-}/init/bash" /etc/profile.d/{*lmod,modules}.sh; do
      if [[ -r $file ]]; then source "$file" || true; fi
      if type module &>/dev/null; then break; fi
    done
    module "$@"
  }
fi
if [[ $(type -t conda) == file ]]; then
  conda() {
    unset -f conda
    eval "$(conda shell.bash hook)"
    conda "$@"
  }
fi
if [[ $(type -t micromamba) == file ]]; then
  micromamba() {
    unset -f micromamba
    eval "$(micromamba shell hook --shell bash)"
    micromamba "$@"
  }
fi
if [[ $(type -t spack) == file ]]; then
  spack() {
    unset -f spack
    source "$(spack location --spack-root)/share/spack/setup-env.sh"
    spack "$@"
  }
fi

archgrid_save() { command -p env -0 >|"$archgrid_environment"; }

# The script may end with `exit`, or set a trap of its own.
trap archgrid_save EXIT
source "$0"
archgrid_save
