#include "core/starter/test_search.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/format.hpp"
#include "core/starter/build_words.hpp"
#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

struct PytestFolder {
  std::string path;  // the deepest that holds all the files
  std::int64_t file_count = 0;
};

/// One for each folder at the top that has tests, the fullest first.
std::vector<PytestFolder> pytest_folders(const ProjectTree& tree) {
  std::map<std::string, PytestFolder> by_top;
  for (const auto& file : tree.find(R"((^|/)(test_[^/]*|[^/]*_test)\.py$)")) {
    if (is_side_material(file)) continue;
    auto& folder = by_top[first_capture(file, "^([^/]*)/")];
    if (folder.file_count++ == 0) folder.path = folder_of(file);
    while (folder.path != "." && !file.starts_with(folder.path + "/")) folder.path = folder_of(folder.path);
  }
  std::vector<PytestFolder> folders;
  folders.reserve(by_top.size());
  for (const auto& [top, folder] : by_top) folders.push_back(folder);
  std::ranges::stable_sort(folders, std::greater(), &PytestFolder::file_count);
  return folders;
}

}  // namespace

GuessedTests ctest_tests(const ProjectSurvey& project, const CMakeProject& cmake) {
  const auto commands = cuda_commands(project.jobs, "ctest");
  const auto labels = distinct_captures(cmake.code, R"(\bLABELS\s+"?(?:\w+[; ])*((?i:gpu|cuda))\b)");
  auto label = commands.empty() ? ""
                                : first_capture(commands[0].text,
                                                R"(\s-L\s*["']?([\w|-]*(?i:gpu|cuda|device)[\w|-]*)["']?(?:\s|$))");
  if (label.empty() && !labels.empty()) label = labels[0];

  GuessedTests tests;
  Strings ctest{"ctest --test-dir build/archgrid --output-on-failure --no-tests=error --output-junit junit.xml"};
  if (!label.empty()) ctest.push_back("-L " + shell_word(label));
  tests.commands = {wrapped_command(ctest)};
  tests.results = "build/archgrid/junit.xml";
  Guess guess{.choice = label.empty() ? "all of ctest's tests." : formatted("ctest's tests with the label {}.", label),
              .candidates = citations_of(commands)};
  if (!label.empty()) guess.candidates.emplace_back("all of them, without -L");
  for (const auto& folder : pytest_folders(project.tree))
    guess.candidates.push_back("pytest " + path_word(folder.path));
  if (!guess.candidates.empty()) tests.guesses.push_back(guess);
  return tests;
}

GuessedTests pytest_tests(const ProjectSurvey& project, PythonPackage package) {
  const auto folders = pytest_folders(project.tree);
  if (folders.empty()) return {};
  const auto commands = cuda_commands(project.jobs, "pytest");
  const auto marks = commands.empty() ? "" : first_capture(commands[0].text, R"(pytest.*\s-m\s+["']([\w ()]+)["'])");

  GuessedTests tests;
  Strings pytest;
  auto folder = folders[0].path;
  if (package == PythonPackage::in_the_venv) {
    tests.commands = {"# From another folder, so that the installed wheel is imported and not the source.", "cd build"};
    pytest = {"venv/bin/python -m pytest --import-mode=importlib -o junit_logging=all --junitxml=junit.xml"};
    folder = "../" + folder;
  } else {
    pytest = {"python3 -m pytest -o junit_logging=all --junitxml=build/junit.xml"};
    tests.notes.emplace_back(
        "The tests import the package from the source. python3 needs pytest and what they import.");
  }
  if (!marks.empty()) pytest.push_back("-m " + shell_word(marks));
  pytest.push_back(path_word(folder));
  tests.commands.push_back(wrapped_command(pytest));
  tests.results = "build/junit.xml";

  Guess guess{
      .choice = formatted("pytest runs the {} in {}.", counted(folders[0].file_count, "test file"), folders[0].path),
      .candidates = citations_of(commands)};
  for (std::size_t index = 1; index < folders.size(); ++index)
    guess.candidates.push_back("pytest " + path_word(folders[index].path));
  if (!guess.candidates.empty()) tests.guesses.push_back(guess);
  return tests;
}

Strings make_test_targets(const std::string& makefile_code) {
  auto targets = distinct_captures(
      makefile_code,
      R"((?m)^((?:(?:run|unit|gpu|cuda)[-_]?)?(?:check|tests?)(?:[-_](?:gpu|cuda|all))?)[ \t]*:(?:[^=]|$))");
  std::ranges::stable_partition(targets, [](const std::string& target) { return text_has(target, "gpu|cuda|run"); });
  return targets;
}

GuessedTests make_tests(const BuildArguments& make, const Strings& targets) {
  if (targets.empty()) return {};
  auto words = make.words;
  words.push_back(targets[0]);
  GuessedTests tests;
  tests.commands = make.preparation.commands;
  tests.commands.push_back(wrapped_command(words));
  tests.guesses = {Guess{.choice = formatted("'make {}' runs the tests, and they use the GPU.", targets[0])}};
  for (std::size_t index = 1; index < targets.size(); ++index)
    tests.guesses[0].candidates.push_back("make " + targets[index]);
  return tests;
}

Strings test_candidates(const ProjectSurvey& project) {
  auto candidates = project.tree.find(R"((?i)^([^/]+/)?(run[-_]?)?(all[-_]?)?tests?\.(sh|py)$)");
  append_all(candidates, citations_of(cuda_commands(project.jobs, R"(ctest|pytest|mpirun|mpiexec|\S*test\S*\.\w+)")));
  return candidates;
}

}  // namespace archgrid
