# shellcheck shell=bash
# Prints "compiler FAMILY VERSION PATH" for each argument that is a working compiler, or a folder with a g++.
# The argument --search stands for all that are on PATH.
tell() {
  local path family major minor patch
  path=$(type -P -- "$1") || return 0
  read -r family major minor patch < <("$path" -E -P -x c++ - 2>/dev/null <<'SOURCE' | grep .
#if defined __NVCOMPILER || defined __INTEL_COMPILER || defined __INTEL_LLVM_COMPILER || !defined __GNUC__
other
#elif defined __clang__
clang __clang_major__ __clang_minor__ __clang_patchlevel__
#else
gcc __GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__
#endif
SOURCE
  ) || return 0
  echo "compiler $family ${major:+$major.$minor.$patch} $path"
}

for program; do
  if [[ $program == --search ]]; then
    IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}"; do
      for file in "$folder"/{g++,clang++}{,-[0-9]*} "$folder"/*-conda-linux-gnu-{g,clang}++; do
        if [[ $file == /* ]]; then tell "$file"; fi
      done
    done
  elif [[ $program == */* && -d $program ]]; then
    tell "$program/g++"
  else
    tell "$program"
  fi
done
