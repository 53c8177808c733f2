# shellcheck shell=bash
# Prints "KEY VALUE" lines about this system and the CUDA toolkit of the first argument that is an nvcc.
shopt -s nullglob

# shellcheck source=/dev/null
(source /etc/os-release && echo "system $PRETTY_NAME") 2>/dev/null
read -r _ glibc < <(getconf GNU_LIBC_VERSION 2>/dev/null) && echo "glibc $glibc"
type -P compute-sanitizer >/dev/null && echo "file compute-sanitizer"

root=
for program; do
  nvcc=$(type -P -- "$program") || continue
  # nvcc does not work through a link to itself, and a link to ccache depends on its name.
  real=$(readlink -f -- "$nvcc")
  [[ $real == */nvcc ]] && nvcc=$real
  [[ $("$nvcc" --version 2>/dev/null) =~ "Cuda compilation tools, release "[0-9.]+", V"([0-9.]+) ]] || continue
  echo "version ${BASH_REMATCH[1]}"
  echo "nvcc $nvcc"
  for target in $("$nvcc" --list-gpu-code 2>/dev/null); do echo "target $target"; done
  # A dry run names the real program's folder, behind any wrapper script.
  here=$("$nvcc" --dryrun no-input 2>&1 | grep -m1 '^#\$ _HERE_=')
  root=$(readlink -f -- "${here:+${here#*=}/nvcc}" || echo "$nvcc")
  root=${root%/*/*}
  [[ $root == /usr/lib/nvidia-cuda-toolkit ]] && root=/usr
  echo "root $root"
  break
done

own=()
if [[ -n $root && $root != /usr ]]; then
  own=("$root"/targets/*/lib)
  # A conda prefix's lib/ would put its libstdc++ before the system's.
  ((${#own[@]})) || own=("$root"/lib{64,})
fi
for folder in "${own[@]}"; do
  [[ -d $folder ]] && echo "folder $folder"
done
if [[ -n $root ]]; then
  for folder in "${own[@]}" "$root"/{extras/CUPTI/lib64,lib,lib/*-linux-gnu}; do
    for file in "$folder"/libcupti.so.*; do echo "cupti $file"; done
  done
fi

IFS=: read -ra folders <<<"${LD_LIBRARY_PATH-}:${LIBRARY_PATH-}"
folders+=("${own[@]}" {"$root","${CONDA_PREFIX-}","${CUQUANTUM_ROOT-}","${CUTENSOR_ROOT-}",/usr,/usr/local}/lib{,64,/*-linux-gnu})
for folder in "${folders[@]}"; do
  for file in "$folder"/lib{cu,n}*.so*; do echo "file ${file##*/}"; done
done
exit 0
