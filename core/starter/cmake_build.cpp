#include <algorithm>

#include "core/base/format.hpp"
#include "core/starter/build_styles.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/cmake_options.hpp"
#include "core/starter/cmake_presets.hpp"
#include "core/starter/test_search.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

constexpr const char* cmake_cuda_sources_first = R"sh(cd build/archgrid
if [ -f build.ninja ]; then
  ninja -t targets all | sed -n 's/^\(.*\.cu\.o\): .*/\1/p' | while read -r object; do ninja "$object" || exit; done
else
  grep -roE --include=build.make '^[^ ]+\.cu\.o:' . | uniq |
    while IFS=: read -r rules object; do make -f "$rules" "$object" || exit; done
fi)sh";

/// The options that a preset turns on beyond CUDA and the tests. Each may need a library that a host lacks.
std::size_t extras_of(const CMakePreset& preset, const CMakeProject& cmake) {
  std::size_t extras = 0;
  for (const auto& [name, value] : preset.variables) {
    const auto* setting = cmake.setting(name);
    if (setting != nullptr && means_on(value) && !means_on(setting->value) && !is_cuda_switch(name) &&
        !is_test_switch(name))
      ++extras;
  }
  return extras;
}

bool has_unknown_cuda_switch(const CMakePreset& preset, const CMakeProject& cmake) {
  return std::ranges::any_of(preset.variables, [&](const auto& variable) {
    return is_cuda_switch(variable.first) && means_on(variable.second) && cmake.setting(variable.first) == nullptr;
  });
}

/// The arguments for the preset that a workflow uses, or else the plainest; none if options alone ask for less.
Strings choose_preset(const ProjectSurvey& project, const CMakeProject& cmake, GuessedScript& build) {
  auto presets = read_cuda_presets(project.tree, cmake.folder);
  if (presets.empty()) return {};
  Strings in_workflows;
  for (const auto& command : cuda_commands(project.jobs, "cmake"))
    in_workflows.push_back(first_capture(command.text, R"(--preset[= ]+["']?([\w.-]+))"));
  std::ranges::stable_sort(presets, {}, [&](const CMakePreset& preset) {
    return std::tuple(!contains(in_workflows, preset.name), extras_of(preset, cmake),
                      text_has(preset.name, "(?i)debug"));
  });
  Strings choices;
  for (const auto& preset : presets) choices.push_back("--preset " + shell_word(preset.name));
  const auto& best = presets.front();
  if (!contains(in_workflows, best.name) && extras_of(best, cmake) > 0 && !has_unknown_cuda_switch(best, cmake)) {
    build.guesses.push_back(Guess{.choice = "no preset, as each turns on more than CUDA.", .candidates = choices});
    return {};
  }
  build.guesses.push_back(Guess{.choice = choices[0] + ", with the cell's target and compilers in place of its own.",
                                .candidates = Strings(choices.begin() + 1, choices.end())});
  Strings arguments{choices[0]};
  append_all(arguments, best.overrides());
  return arguments;
}

}  // namespace

ProjectGuess guess_cmake(const ProjectSurvey& project, const CMakeProject& cmake) {
  const auto cuda = cmake_cuda_arguments(project, cmake);
  ProjectGuess guess{.style = "CMake",
                     .folder = cmake.folder,
                     .evidence = cmake.uses_cuda ? evidence_in(cmake.folder) : CudaEvidence::none,
                     .framework = cuda.framework,
                     .build = cuda.preparation,
                     .cuda_sources_first = cmake_cuda_sources_first};
  if (!cmake.other_folders.empty()) {
    guess.build.guesses.push_back(
        Guess{.choice = formatted("the CMake project is in {}.", cmake.folder), .candidates = cmake.other_folders});
  }

  if (text_has(cmake.code, R"(\bCMAKE_CUDA_STANDARD\s+20\b)"))
    guess.build.notes.emplace_back("C++20 in CUDA files needs CMake 3.25.2 or newer.");

  Strings configure{formatted("cmake -S {} -B build/archgrid", path_word(cmake.folder))};
  const auto preset = choose_preset(project, cmake, guess.build);
  append_all(configure, preset.empty() ? Strings{"-DCMAKE_BUILD_TYPE=Release"} : preset);
  for (const auto& word : cuda.words) append_distinct(configure, word);
  for (const auto& setting : cmake.settings) {
    const bool may_be_off = !means_on(setting.value) || !preset.empty();
    if (setting.is_boolean && is_test_switch(setting.name) && may_be_off)
      append_distinct(configure, formatted("-D{}=ON", setting.name));
  }
  append_all(guess.build.commands,
             {wrapped_command(configure), R"(cmake --build build/archgrid --parallel "$ARCHGRID_JOBS")"});

  guess.test = cmake.has_ctest() ? ctest_tests(project, cmake) : pytest_tests(project, PythonPackage::in_the_source);
  return guess;
}

}  // namespace archgrid
