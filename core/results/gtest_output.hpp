#pragma once

#include <optional>
#include <string_view>

#include "core/model/test_result.hpp"

namespace archgrid {

/// The full names in the output of --gtest_list_tests.
Strings read_gtest_list(std::string_view output);

bool is_disabled_gtest(std::string_view name);

/// Follows the console output of one GoogleTest process. Its XML would not do, as that is written only at a clean end.
class GtestOutput {
 public:
  /// Returns the result of the test that this line ends.
  std::optional<TestResult> add_line(std::string_view line);

  /// The test that has begun and not ended; empty between tests.
  const std::string& running_test() const { return running_test_; }

  /// Whether anything but GoogleTest's own lines was printed in the test that has last ended, or just before it.
  bool has_last_test_printed() const { return has_last_test_printed_; }

  /// What was printed since a test last began or ended.
  std::string recent_output() const;

  /// The first failure outside any test, as in SetUpTestSuite; empty if there was none.
  const std::string& stray_failure() const { return stray_failure_; }

 private:
  void remember(std::string_view line);

  std::string running_test_;
  std::string output_start_;
  std::string output_end_;
  std::string stray_failure_;
  bool has_printed_ = false;
  bool has_last_test_printed_ = false;
};

}  // namespace archgrid
