# shellcheck shell=bash
# The steps of scripts/lint. They run as conditions, where `set -e` is off, so each passes its failures on itself.

archgrid_lint_build=build/lint/archgrid
kernels_lint_build=build/lint/kernels

is_shell_script() {
  [[ $1 == *.sh || $1 == *.bash ]] || head -c 64 "$1" | head -n 1 | grep -qaE '^#!.*[/ ](ba)?sh( |$)'
}

run_shellcheck() { shellcheck --external-sources --source-path=SCRIPTDIR "$@"; }

# Tests have no annotations.
type_check_python() {
  local file sources=()
  for file; do
    if [[ $file != tests/* ]]; then sources+=("$file"); fi
  done
  ((${#sources[@]} > 0)) || return 0
  ensure_python_tools && quietly build/python/bin/mypy --strict --cache-dir build/lint/mypy "${sources[@]}"
}

# Only the distribution's own Node.js looks there for ESLint's modules.
run_eslint() { NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix "$@"; }

type_check_scripts() { tsc --noEmit --allowJs --checkJs --strict --target es2020 --lib es2020,dom,dom.iterable "$@"; }

run_actionlint() { ensure_conda_tools && build/conda/bin/actionlint "$@"; }

# DL3008 wants pinned Debian versions, which leave the archive with each security update.
# DL3066 wants numeric users, but the package chooses their numbers when it is installed.
run_hadolint() { ensure_python_tools && build/python/bin/hadolint --ignore DL3008 --ignore DL3066 "$@"; }

validate_compose() { ensure_conda_tools && build/conda/bin/docker-compose --file "$1" config --quiet; }

configure_kernels() {
  local toolkit nvcc
  quietly scripts/build || return
  toolkit=$(build/archgrid toolkit install 13.0 --with cuquantum --if-missing --json) || return
  nvcc=$(jq -r .toolkit.nvcc <<<"$toolkit")
  CUQUANTUM_ROOT=$(jq -r .toolkit.cuquantum_root <<<"$toolkit")
  CUTENSOR_ROOT=$(jq -r .toolkit.cutensor_root <<<"$toolkit")
  export CUQUANTUM_ROOT CUTENSOR_ROOT
  # When the compiler changes, CMake drops the other options, so start again.
  grep -qsx "CMAKE_CUDA_COMPILER:[A-Z]*=$nvcc" "$kernels_lint_build/CMakeCache.txt" || rm -rf "$kernels_lint_build"
  quietly cmake -S kernels -B "$kernels_lint_build" -G Ninja -DCMAKE_CUDA_COMPILER="$nvcc" \
    -DCMAKE_CUDA_ARCHITECTURES=89 -DKERNELS_CUQUANTUM=ON -DKERNELS_WERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
}

build_kernels_strictly() {
  configure_kernels && quietly cmake --build "$kernels_lint_build" --parallel "$(job_count)" \
    --target all without_cuquantum -- -k 0
}

# Usage: tidy_files BUILD_FOLDER FILE...   A header stands for the sources that include it.
tidy_files() {
  local build=$1 file sources=() headers=()
  shift
  for file; do
    if [[ $file == *.cpp ]]; then sources+=("$file"); else headers+=("$file"); fi
  done
  scripts/lib/list-includes "$build" >"$build/includes.tsv" || return
  {
    printf '%s\n' "${sources[@]}"
    awk -F '\t' 'NR == FNR { named[$0]; next } $2 in named { print $1 }' \
      <(printf '%s\n' "${headers[@]}") "$build/includes.tsv"
  } | sed '/^$/d' | sort -u | xargs -r -d '\n' -n 1 -P "$(job_count)" scripts/lib/cached-tidy "$build"
}

# clang-tidy needs a compile command for each file, which only the preset `dev` has.
prepare_tidy() {
  quietly cmake --preset dev -B "$archgrid_lint_build" \
    -DARCHGRID_LLVM_HEADERS="/usr/lib/llvm-$LLVM_VERSION/include" &&
    quietly cmake --build "$archgrid_lint_build" --target tidy_plugin && prove_nested_braces_check
}

# clang-tidy goes on without a word when it cannot load a plug-in.
prove_nested_braces_check() {
  local sample=$archgrid_lint_build/nested_braces.cpp lines
  cat >"$sample" <<'END'
struct Text { Text(); Text(const char*); ~Text(); };
struct Inner { Text text = "owned"; };
struct Outer { Inner inner; Text late; };
Outer named{Inner{"a"}, "b"};
Outer unnamed{{"a"}, "b"};
Outer left_out{.late = "b"};
struct WithDefault { Inner inner = Inner{"a"}; };
struct Empty { Text text; };
struct WithEmpty { Empty empty; Text late; } harmless{.late = "b"};
END
  lines=$("clang-tidy-$LLVM_VERSION" --load "$TIDY_PLUGIN" --checks='-*,archgrid-*' "$sample" -- -std=c++20 2>&1 |
    grep -oP '\.cpp:\K\d+(?=:.*archgrid-nested-braces)' | xargs)
  [[ $lines == "5 6 7" ]] || {
    echo "archgrid-nested-braces should refuse the lines 5 6 7 of $sample, and refused: $lines" >&2
    return 1
  }
}

tidy_kernels() { configure_kernels && prepare_tidy && tidy_files "$kernels_lint_build" "$@"; }

tidy_archgrid() { prepare_tidy && tidy_files "$archgrid_lint_build" "$@"; }
