#include "agent/cards/card_faults.hpp"

#include "core/base/format.hpp"

namespace archgrid {

void add_card_events(AttemptResult& result, const std::vector<CardEvent>& events, bool fails_on_fault) {
  auto& outcome = result.outcome;
  // A flaky test has noticed its fault.
  const bool is_unnoticed = outcome.state == CellState::passed && count_tests(result.tests).flaky == 0;
  Strings faults;
  for (const auto& event : events) {
    if (event.blame == Blame::unwatched) continue;
    if (event.blame == Blame::application && is_unnoticed && fails_on_fault) {
      faults.push_back(event.description);
    } else {
      outcome.warnings.push_back(formatted("during the tests, card {} had {}", event.uuid, event.description));
    }
  }
  if (faults.empty()) return;
  outcome.state = CellState::failed;
  outcome.reason = "a kernel faulted, and no test noticed: " + join(faults, "; ");
  outcome.fix =
      "Check the result of every CUDA call, and find the kernel with 'sanitize: memcheck'. If a test faults on "
      "purpose, set 'card_faults: allow'.";
  result.tests.push_back({.name = "(card)", .message = outcome.reason});
}

}  // namespace archgrid
