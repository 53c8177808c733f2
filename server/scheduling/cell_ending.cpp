#include "server/scheduling/cell_ending.hpp"

#include <utility>

#include "core/base/format.hpp"
#include "core/verdict/expectations.hpp"
#include "server/store/attempts.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/cells.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

constexpr int max_tries = 3;

std::int64_t failed_tries(Connection& connection, const Cell& cell) {
  return std::ranges::count_if(attempts_of_cell(connection, cell.id), [](const Attempt& attempt) {
    return attempt.outcome && attempt.outcome->state == CellState::error;
  });
}

void set_state(Connection& connection, Cell& cell, CellState state, const std::string& host,
               const std::string& reason) {
  cell.state = state;
  cell.host = host;
  cell.reason = reason;
  update_cell(connection, cell);
  touch_run(connection, cell.run_id);
}

void queue_again(Connection& connection, Cell& cell, const std::string& cause) {
  set_state(connection, cell, CellState::queued, "", "waiting for another try: " + cause);
}

}  // namespace

void end_cell(Connection& connection, Cell& cell, const Outcome& outcome, const std::vector<TestResult>& tests) {
  abandon_attempts(connection, cell.id, outcome);
  static_cast<Outcome&>(cell) = outcome;
  cell.tests = count_tests(tests);
  for (const auto& test : tests) {
    if (is_failure(test.status) && cell.failed_tests.size() < 20) cell.failed_tests.push_back(test.name);
  }
  check_expectations(cell, tests);
  if (std::exchange(cell.demand.build, {})) save_demand(connection, cell);
  update_cell(connection, cell);
  touch_run(connection, cell.run_id);
}

void requeue_cell(Connection& connection, Cell& cell, const Outcome& attempt_outcome) {
  abandon_attempts(connection, cell.id, attempt_outcome);
  static_cast<Outcome&>(cell) = {};
  queue_again(connection, cell, attempt_outcome.reason);
}

void lapse_cell(Connection& connection, Cell& cell) {
  const auto silence = silence_of(cell.host);
  if (failed_tries(connection, cell) + 1 >= max_tries) return retry_cell(connection, cell, silence);
  queue_again(connection, cell, silence.reason);
}

void revive_cell(Connection& connection, std::int64_t cell_id) {
  const auto attempts = attempts_of_cell(connection, cell_id);
  const auto running = std::ranges::find_if(attempts, &LeasedAttempt::has_lapsed);
  if (running == attempts.end()) return;
  auto cell = find_cell(connection, cell_id).value();
  set_state(connection, cell, running->phase == Phase::build ? CellState::building : CellState::testing, running->host,
            "");
}

Outcome silence_of(const std::string& host) {
  return {CellState::error, formatted("the agent on {} stopped answering", host)};
}

void retry_cell(Connection& connection, Cell& cell, const Outcome& error) {
  abandon_attempts(connection, cell.id, error);
  if (failed_tries(connection, cell) < max_tries) return requeue_cell(connection, cell, error);
  auto last = error;
  last.reason += formatted(" (tried {} times)", max_tries);
  end_cell(connection, cell, last);
}

}  // namespace archgrid
