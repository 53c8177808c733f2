#include "agent/jobs/crowded_timeouts.hpp"

#include <algorithm>

#include "core/base/format.hpp"

namespace archgrid {

AttemptResult timed_out_in_crowd(const Outcome& ending, const std::string& host) {
  return {Outcome{.state = CellState::error,
                  .reason = formatted("time ran out while {} was building ahead", host),
                  .fix = "Upgrade the server, or give that host '--build-ahead 0'.",
                  .evidence = ending.evidence}};
}

AttemptResult tests_in_crowd(AttemptResult result, const std::string& host) {
  const auto& tests = result.tests;
  const auto timeout = std::ranges::find(tests, TestStatus::timed_out, &TestResult::status);
  if (result.outcome.state != CellState::failed || timeout == tests.end()) return result;
  const auto event = formatted("'{}' ran out of time while {} was building ahead", timeout->name, host);
  if (std::any_of(tests.begin(), timeout, [](const TestResult& test) { return is_failure(test.status); })) {
    result.outcome.warnings.push_back(event + ", which may be why");
    return result;
  }
  auto error = timed_out_in_crowd(result.outcome, host);
  error.lasting_warning = formatted("in an earlier try, {} ({}). If it is usually fast, it may hang now and then",
                                    event, describe(count_tests(tests)));
  return error;
}

}  // namespace archgrid
