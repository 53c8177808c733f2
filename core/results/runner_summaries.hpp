#pragma once

#include <set>
#include <string>
#include <string_view>

#include "core/model/test_result.hpp"

namespace archgrid {

/// Adds up what test runners say of themselves in some output: ctest, GoogleTest, pytest, unittest, automake, Meson and
/// Catch2. Most of them exit with 0 when they have run no test.
class RunnerSummaries {
 public:
  RunnerSummaries() = default;
  explicit RunnerSummaries(std::string_view whole_output);

  void add_line(std::string_view line);

  /// Only `passed`, `failed` and `skipped`.
  const TestCounts& counts() const { return counts_; }

  /// A runner has spoken, and none has run a test.
  bool ran_nothing() const { return has_summary_ && counts_.passed + counts_.failed == 0; }

  /// One of the runners had no test at all, whatever the others had.
  bool found_no_tests() const { return found_no_tests_ || (ran_nothing() && counts_.skipped == 0); }

  bool has_pytest() const { return has_pytest_; }

  /// The tests that ctest has ended at their time limit. Its JUnit file does not tell them from other failures.
  const std::set<std::string>& timed_out_tests() const { return timed_out_tests_; }

  /// What pytest.exit() was given; the tests after that never ran.
  const std::string& early_exit() const { return early_exit_; }

 private:
  bool read_ctest(const std::string& line);
  bool read_gtest(const std::string& line);
  bool read_pytest(const std::string& line);
  bool read_others(const std::string& line);
  void move_to_skipped(std::int64_t passed);

  TestCounts counts_;
  bool has_summary_ = false;
  bool found_no_tests_ = false;
  bool has_pytest_ = false;
  std::string early_exit_;
  std::set<std::string> timed_out_tests_;

  // Of the GoogleTest process that is speaking.
  bool gtest_has_started_test_ = false;
  bool gtest_has_skip_ = false;
  std::int64_t gtest_unearned_passes_ = 0;
};

}  // namespace archgrid
