#include "core/starter/trial.hpp"

#include "core/base/format.hpp"
#include "core/base/json_fwd.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_sources_of_quick_build = 20;

/// An error in a source ends the trial. Any other failure may come from compiling out of turn, so the build goes on.
std::string out_of_turn(const std::string& script) {
  return formatted(R"sh(({}) 2>&1 | tee archgrid-trial/log || true
if grep -qE 'detected in the compilation of|^Segmentation fault' archgrid-trial/log; then exit 1; fi)sh",
                   script);
}

/// Only a file with a kernel calls __cudaRegisterFunction. What configure steps compile does not count, nor does a file
/// that is still being written. A build may also link without leaving objects. The step's supervisor ends the build.
constexpr const char* wait_for_first_object = R"sh(build=$!
keep_first() {
  local file
  while IFS= read -rd '' file; do
    cp "$file" archgrid-trial/first-object && sleep 1 && cmp -s "$file" archgrid-trial/first-object || continue
    echo "The first CUDA object is $file"
    return 0
  done < <(find . '(' -name 'CompilerId*' -o -name CMakeTmp -o -name CMakeScratch -o -name 'conftest*' \
    -o -path ./build/venv -o -path './build/kokkos*' -o -path ./archgrid-trial ')' -prune \
    -o -type f -newer archgrid-trial/start "$@" -exec grep -lZ __cudaRegisterFunction {} + 2>/dev/null)
  return 1
}
while kill -0 "$build" 2>/dev/null; do
  if keep_first -name '*.o'; then exit 0; fi
  sleep 1
done
wait "$build"
keep_first -name '*.o' || keep_first -executable || { echo "The build ended, and compiled no CUDA kernel."; exit 1; })sh";

}  // namespace

bool is_slow_to_build(const ProjectTree& tree, const ProjectGuess& guess) {
  return !guess.framework.empty() || tree.find(R"((?i)\.(cu|c|cc|cpp|cxx|f|f90)$)").size() > max_sources_of_quick_build;
}

std::string first_object_matrix(const Starter& starter) {
  auto build = starter.guess.build.commands;
  if (!starter.guess.cuda_sources_first.empty())
    build.insert(build.end() - 1, out_of_turn(starter.guess.cuda_sources_first));
  Strings script{"mkdir -p archgrid-trial", "touch archgrid-trial/start", "("};
  append_all(script, build);
  append_all(script, {") &", wait_for_first_object});
  return formatted(
      "version: 2\nname: {}\nsource: .\nmatrix: {{arch: [{}], toolkit: [\"{}\"]}}\n"
      "binaries: [archgrid-trial/first-object]\n{}",
      encode(starter.name + " (first object)"), starter.archs[0], starter.toolkits[0], script_entry("build", script));
}

}  // namespace archgrid
