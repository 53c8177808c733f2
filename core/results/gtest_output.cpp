#include "core/results/gtest_output.hpp"

#include <re2/re2.h>

#include <utility>

namespace archgrid {

Strings read_gtest_list(std::string_view output) {
  static const RE2 suite_line(R"((\S+\.)(?:  # .*)?)", RE2::Latin1);
  static const RE2 test_line(R"(  (\S+)(?:  # .*)?)", RE2::Latin1);
  Strings names;
  std::string suite;
  for (const auto& line : split(output, "\r\n")) {
    if (std::string test; !suite.empty() && RE2::FullMatch(line, test_line, &test)) {
      names.push_back(suite + test);
    } else if (!line.starts_with(' ') && !RE2::FullMatch(line, suite_line, &suite)) {
      suite.clear();
    }
  }
  return names;
}

bool is_disabled_gtest(std::string_view name) {
  static const RE2 disabled("(?:^|[./])DISABLED_", RE2::Latin1);
  return RE2::PartialMatch({name.data(), name.size()}, disabled);
}

std::optional<TestResult> GtestOutput::add_line(std::string_view line) {
  // A test's output need not end its last line, so a mark can stand anywhere.
  static const RE2 start(R"(\[ RUN      \] (\S+)$)", RE2::Latin1);
  static const RE2 end(R"(^(.*)\[(       OK |  FAILED  |  SKIPPED )\] ([^\s,]+)(?:, where .*)? \((\d{1,15}) ms\)$)",
                       RE2::Latin1);
  const re2::StringPiece text(line.data(), line.size());
  std::string before;
  std::string mark;
  std::string name;
  std::int64_t duration_ms = 0;
  if (running_test_.empty() && RE2::PartialMatch(text, start, &running_test_)) {
    has_printed_ = has_printed_ || !line.starts_with("[ RUN");
    output_start_ = output_end_ = "";
  } else if (line.ends_with(" ms)") && RE2::FullMatch(text, end, &before, &mark, &name, &duration_ms) &&
             name == running_test_) {
    if (!before.empty()) remember(before);
    has_last_test_printed_ = std::exchange(has_printed_, false);
    TestResult result{std::exchange(running_test_, ""), TestStatus::passed, duration_ms};
    if (trim(mark) != "OK") result.message = recent_output();
    if (trim(mark) != "OK") result.status = trim(mark) == "FAILED" ? TestStatus::failed : TestStatus::skipped;
    output_start_ = output_end_ = "";
    return result;
  } else {
    if (running_test_.empty() && stray_failure_.empty() && line.ends_with(": Failure")) stray_failure_ = line;
    remember(line);
  }
  return std::nullopt;
}

void GtestOutput::remember(std::string_view line) {
  has_printed_ = !line.starts_with("[----------] ") || !running_test_.empty();
  (output_start_.size() < max_test_message_bytes ? output_start_ : output_end_).append(line) += '\n';
  if (output_end_.size() > 2 * max_test_message_bytes) output_end_.erase(0, max_test_message_bytes);
}

std::string GtestOutput::recent_output() const { return fit_test_message(trim(output_start_ + output_end_)); }

}  // namespace archgrid
