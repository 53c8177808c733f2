#include "agent/steps/test_narrowing.hpp"

#include <re2/re2.h>
#include "core/base/digest.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

/// ctest reads no filter from its environment, and the last -R on its command line counts.
void narrow_ctest(const Strings& tests, StepRunner& runner) {
  static const RE2 special(R"([\\^$.|?*+()\[\]])");
  auto patterns = tests;
  for (auto& pattern : patterns) RE2::GlobalReplace(&pattern, special, R"(\\\0)");
  const auto folder = runner.scratch / ("narrow-" + random_hex(4));
  write_file(folder / "ctest",
             formatted("#!/usr/bin/env bash\nown=${{0%/*}}:\nPATH=${{PATH//\"$own\"/}} exec ctest \"$@\" -R {}\n",
                       shell_word("^(" + join(patterns, "|") + ")$")));
  fs::permissions(folder / "ctest", fs::perms::owner_all);
  runner.environment["PATH"] = formatted("{}:{}", folder.string(), value_of(runner.environment, "PATH"));
}

void narrow_pytest(const Strings& tests, StepRunner& runner) {
  static const RE2 test_function(R"((?s)[\w.:/-]*[.:](test\w*)(?:\[.*)?)");
  Strings functions;
  for (const auto& test : tests) {
    if (!RE2::FullMatch(test, test_function, &functions.emplace_back())) return;
  }
  runner.environment["PYTEST_ADDOPTS"] += formatted(" -k '{}'", join(functions, " or "));
}

}  // namespace

void narrow_tests(const Strings& tests, const Recipe& recipe, StepRunner& runner) {
  if (tests.empty()) return;
  runner.note("this probe needs only: " + join(tests, ", "));
  const auto is_step = [&](const std::string& test) { return std::ranges::count(recipe.test, test, &Step::name) > 0; };
  if (std::ranges::all_of(tests, is_step)) {
    runner.only_steps = {tests.begin(), tests.end()};
  } else if (std::ranges::none_of(tests, is_step)) {
    runner.only_gtests = {tests.begin(), tests.end()};
    narrow_ctest(tests, runner);
    narrow_pytest(tests, runner);
  }
}

}  // namespace archgrid
