#include "core/results/runner_summaries.hpp"

#include <re2/re2.h>

#include <utility>

#include "core/base/line_splitter.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {

RunnerSummaries::RunnerSummaries(std::string_view whole_output) {
  LineSplitter lines([this](std::string_view line) { add_line(line); });
  lines.feed(whole_output);
  lines.finish();
}

void RunnerSummaries::add_line(std::string_view line) {
  // Most lines are passed over by this one search.
  static const RE2 may_matter(R"((?i)test|passed|skipped|\[ RUN|^OK \(|^# [A-Z]+:| in [\d.]+s)", RE2::Latin1);
  if (!RE2::PartialMatch({line.data(), line.size()}, may_matter)) return;
  const auto text = contains(line, '\x1b') ? plain_text(line) : std::string(line);
  has_summary_ |= read_ctest(text) || read_gtest(text) || read_pytest(text) || read_others(text);
}

void RunnerSummaries::move_to_skipped(std::int64_t passed) {
  counts_.passed -= passed;
  counts_.skipped += passed;
}

bool RunnerSummaries::read_ctest(const std::string& line) {
  static const RE2 result(R"(^[ \d/]*Test +#\d+: .*\.\.\.(?: +|\*\*\*)(Passed|Skipped|Not Run \(Disabled\))?)",
                          RE2::Latin1);
  static const RE2 timeout(R"(^[ \d/]*Test +#\d+: (.*) \.+\*\*\*Timeout )", RE2::Latin1);
  if (line == "No tests were found!!!" || line == "No test configuration file found!") return found_no_tests_ = true;
  std::string status;
  if (!RE2::PartialMatch(line, result, &status)) return false;
  ++(status.empty() ? counts_.failed : status == "Passed" ? counts_.passed : counts_.skipped);
  if (std::string name; status.empty() && RE2::PartialMatch(line, timeout, &name)) timed_out_tests_.insert(name);
  return true;
}

/// After a skip in its global environment, GoogleTest starts no test, and says that all have passed.
bool RunnerSummaries::read_gtest(const std::string& line) {
  static const RE2 total(R"(\[  (PASSED |FAILED |SKIPPED) \] (\d{1,9}) tests?(?:\.|, listed below:))", RE2::Latin1);
  gtest_has_started_test_ |= line.find("[ RUN      ] ") != std::string::npos;
  gtest_has_skip_ |= line.ends_with(": Skipped");
  std::string status;
  std::int64_t count = 0;
  if (!RE2::FullMatch(line, total, &status, &count)) return false;
  if (status == "PASSED ") {
    counts_.passed += count;
    gtest_unearned_passes_ = gtest_has_skip_ && !gtest_has_started_test_ ? count : 0;
    move_to_skipped(gtest_unearned_passes_);
    gtest_has_skip_ = gtest_has_started_test_ = false;
  } else {
    // So tests did run, and --gtest_brief has hidden their starts.
    move_to_skipped(-std::exchange(gtest_unearned_passes_, 0));
    (status == "SKIPPED" ? counts_.skipped : counts_.failed) += count;
  }
  return true;
}

bool RunnerSummaries::read_pytest(const std::string& line) {
  static const RE2 early_exit(R"(^!+ _pytest\.outcomes\.Exit: (.*?) !+$)", RE2::Latin1);
  static const RE2 summary(
      R"((?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?)(?:, \d+ [a-z ]+)*))"
      R"( in [\d.]+s(?: \([\d:]+\))?(?: =+)?)");
  static const RE2 part(R"((\d{1,9}) (\w+))");
  RE2::PartialMatch(line, early_exit, &early_exit_);
  re2::StringPiece parts;
  if (!RE2::FullMatch(line, summary, &parts)) return false;
  std::int64_t count = 0;
  for (std::string word; RE2::FindAndConsume(&parts, part, &count, &word);) {
    if (word == "passed" || word == "xpassed") counts_.passed += count;
    if (word == "failed" || word.starts_with("error")) counts_.failed += count;
    if (word == "skipped" || word == "xfailed") counts_.skipped += count;
  }
  return has_pytest_ = true;
}

bool RunnerSummaries::read_others(const std::string& line) {
  static const RE2 unittest_total(R"(Ran (\d{1,9}) tests? in [\d.]+s)");
  static const RE2 unittest_skips(R"(OK \(skipped=(\d{1,9}).*)");
  static const RE2 automake_count(R"(# (PASS|XFAIL|SKIP|FAIL|XPASS|ERROR): +(\d{1,9}))");
  std::string status;
  std::int64_t count = 0;
  if (line == "No tests defined." || line == "No tests ran") return found_no_tests_ = true;  // Meson and Catch2
  if (RE2::FullMatch(line, unittest_total, &count)) {
    counts_.passed += count;
  } else if (RE2::FullMatch(line, unittest_skips, &count)) {
    move_to_skipped(std::min(count, counts_.passed));
  } else if (RE2::FullMatch(line, automake_count, &status, &count)) {
    (status == "PASS"                        ? counts_.passed
     : status == "SKIP" || status == "XFAIL" ? counts_.skipped
                                             : counts_.failed) += count;
  } else {
    return false;
  }
  return true;
}

}  // namespace archgrid
