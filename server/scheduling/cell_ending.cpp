#include "server/scheduling/cell_ending.hpp"

#include "core/verdict/expectations.hpp"
#include "server/store/attempts.hpp"
#include "server/store/cells.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

void end_cell(Connection& connection, Cell& cell, const Outcome& outcome, const std::vector<TestResult>& tests) {
  abandon_attempts(connection, cell.id, outcome);
  static_cast<Outcome&>(cell) = outcome;
  cell.tests = count_tests(tests);
  for (const auto& test : tests) {
    if (is_failure(test.status) && cell.failed_tests.size() < 20) cell.failed_tests.push_back(test.name);
  }
  check_expectations(cell, tests);
  update_cell(connection, cell);
  touch_run(connection, cell.run_id);
}

void requeue_cell(Connection& connection, Cell& cell, const Outcome& attempt_outcome) {
  abandon_attempts(connection, cell.id, attempt_outcome);
  static_cast<Outcome&>(cell) = {.state = CellState::queued,
                                 .reason = "waiting for another try: " + attempt_outcome.reason};
  cell.host.clear();
  update_cell(connection, cell);
  touch_run(connection, cell.run_id);
}

void retry_cell(Connection& connection, Cell& cell, const Outcome& error) {
  constexpr int max_tries = 3;
  abandon_attempts(connection, cell.id, error);
  const auto failed_tries = std::ranges::count_if(attempts_of_cell(connection, cell.id), [](const Attempt& attempt) {
    return attempt.outcome && attempt.outcome->state == CellState::error;
  });
  if (failed_tries < max_tries) return requeue_cell(connection, cell, error);
  auto last = error;
  last.reason += formatted(" (tried {} times)", max_tries);
  end_cell(connection, cell, last);
}

}  // namespace archgrid
