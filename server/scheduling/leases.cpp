#include "server/scheduling/leases.hpp"

#include <set>

#include "core/base/log.hpp"
#include "core/base/version.hpp"
#include "server/refusal.hpp"
#include "server/scheduling/cell_ending.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/cells.hpp"
#include "server/store/logs.hpp"
#include "server/store/runs.hpp"
#include "server/store/test_results.hpp"

namespace archgrid {

namespace {

void refuse_if_withdrawn(const LeasedAttempt& attempt) {
  if (!attempt.is_open() && !attempt.reported) throw Refusal(410, "the lease has ended: " + attempt.outcome->reason);
}

LeasedAttempt held_attempt(Connection& connection, const Caller& caller, const std::string& lease) {
  auto attempt = find_attempt(connection, lease);
  if (!attempt) throw Refusal(410, "the lease is unknown or was withdrawn");
  if (!holds(caller, *attempt)) throw Refusal(403, "the lease was granted to another token");
  refuse_if_withdrawn(*attempt);
  return std::move(*attempt);
}

void check_evidence_of_pass(const Evidence& evidence, const Demand& demand, const std::string& gpu) {
  std::set<std::string> fitting;
  for (const auto& card : evidence.cards) {
    if (card.capability == gpu) fitting.insert(card.uuid);
  }
  if (std::ssize(fitting) != demand.gpus || fitting.size() != evidence.cards.size()) {
    throw InputError(formatted("outcome.evidence.cards: 'passed' needs {}{}", counted(demand.gpus, "card"),
                               demand.gpus > 0 ? " of " + gpu : ""));
  }
  if (!version_starts_with(evidence.toolkit, demand.toolkit))
    throw InputError("outcome.evidence.toolkit: 'passed' needs CUDA " + demand.toolkit);
  if (demand.gpus > 0 && !version_starts_with(evidence.driver, demand.driver))
    throw InputError("outcome.evidence.driver: 'passed' needs driver " + demand.driver);
}

void check_report(const LeasedAttempt& attempt, const Cell& cell, const AttemptReport& report) {
  const auto state = report.outcome.state;
  const bool is_build_result =
      state == CellState::built || state == CellState::build_failed || state == CellState::wrong_binary;
  if (state != CellState::error && !(attempt.phase == Phase::build ? is_build_result : ran_tests(state))) {
    throw InputError(formatted("outcome.state: a {} cannot end as '{}'", name_of(attempt.phase), name_of(state)));
  }
  if (!ran_tests(state) && !report.tests.empty()) throw InputError("tests: only a test run has any");
  if (report.tests.size() > max_tests_per_cell)
    throw InputError(formatted("tests: the limit is {}", max_tests_per_cell));
  if (state != CellState::passed) return;
  const auto counts = count_tests(report.tests);
  if (counts.passed == 0 || counts.failed > 0)
    throw InputError("outcome.state: 'passed' needs a passing test and no failing one");
  check_evidence_of_pass(report.outcome.evidence, cell.demand, attempt.gpu);
}

std::string why_only_built(const Demand& demand) {
  if (!demand.has_tests) return "there is no test step";
  return demand.gpu == "any" ? "no host has a card that could run it" : formatted("no host has an {} card", demand.gpu);
}

void advance_cell(Connection& connection, Cell& cell, const LeasedAttempt& attempt, const AttemptReport& report) {
  auto outcome = report.outcome;
  if (outcome.state == CellState::error && report.may_retry) return retry_cell(connection, cell, outcome);
  if (outcome.state != CellState::built) return end_cell(connection, cell, outcome, report.tests);
  const auto reserved = open_attempts_of_claim(connection, attempt.claim_id);
  if (reserved.empty()) {
    outcome.reason = why_only_built(cell.demand);
    return end_cell(connection, cell, outcome);
  }
  start_attempt(connection, reserved.front().id);
  static_cast<Outcome&>(cell) = outcome;
  cell.state = CellState::testing;
  update_cell(connection, cell);
  touch_run(connection, cell.run_id);
}

}  // namespace

bool holds(const Caller& caller, const LeasedAttempt& attempt) {
  if (caller.has_role(Role::admin) && caller.has_full_scope()) return true;
  // Release 0.1 did not record the token, and had only shared ones.
  return attempt.token_id ? attempt.token_id == caller.token_id() : caller.token.value().host.empty();
}

void keep_lease(Context& context, Connection& connection, const LeasedAttempt& attempt) {
  context.claims.hear(attempt.claim_id);
  if (attempt.has_lapsed) revive_cell(connection, attempt.cell_id);
}

void renew_lease(Context& context, const Caller& caller, const std::string& lease) {
  // A reported build's lease stands for its tests too.
  const auto newest_of_claim = [&](Connection& connection) {
    auto held = held_attempt(connection, caller, lease);
    for (const auto& other : attempts_of_cell(connection, held.cell_id)) {
      if (other.id > held.id && other.claim_id == held.claim_id) held = other;
    }
    refuse_if_withdrawn(held);
    return held;
  };
  const auto attempt = context.database.read(newest_of_claim);
  context.claims.hear(attempt.claim_id);
  context.hosts.hear(attempt.host);
  if (!attempt.has_lapsed) return;
  context.database.write([&](Connection& connection) { keep_lease(context, connection, newest_of_claim(connection)); });
  context.changes.announce(Topic::progress);
}

void accept_waiting(Context& context, const Caller& caller, const std::string& lease, const std::string& waiting) {
  context.database.write([&](Connection& connection) {
    const auto attempt = held_attempt(connection, caller, lease);
    if (!attempt.is_open()) return;
    keep_lease(context, connection, attempt);
    auto cell = find_cell(connection, attempt.cell_id).value();
    cell.reason = shortened(waiting, 500);
    update_cell(connection, cell);
    touch_run(connection, cell.run_id);
  });
  context.changes.announce(Topic::progress);
}

std::int64_t accept_log_chunk(Context& context, const Caller& caller, const std::string& lease, std::int64_t offset,
                              std::string_view bytes) {
  return context.database.write([&](Connection& connection) {
    const auto attempt = held_attempt(connection, caller, lease);
    keep_lease(context, connection, attempt);
    const auto end = offset + std::ssize(bytes);
    if (end <= attempt.log_bytes) return attempt.log_bytes;
    if (!attempt.is_open()) throw Refusal(410, "the attempt has been reported");
    if (offset > attempt.log_bytes)
      throw Refusal(409, formatted("offset: the log has only {} bytes", attempt.log_bytes));
    if (end > max_log_bytes) throw Refusal(413, formatted("a log is limited to {} MiB", max_log_bytes >> 20));
    append_log(connection, attempt.id, attempt.log_bytes, bytes.substr(attempt.log_bytes - offset));
    return end;
  });
}

void accept_report(Context& context, const Caller& caller, const std::string& lease, const AttemptReport& report) {
  context.database.write([&](Connection& connection) {
    const auto attempt = held_attempt(connection, caller, lease);
    if (attempt.reported) return;
    if (!attempt.started_at_ms) throw Refusal(409, "the build has not been reported yet");
    keep_lease(context, connection, attempt);
    auto cell = find_cell(connection, attempt.cell_id).value();
    check_report(attempt, cell, report);
    close_attempt(connection, attempt.id, report.outcome, true);
    insert_test_results(connection, attempt.id, report.tests);
    advance_cell(connection, cell, attempt, report);
    if (cell.state == CellState::queued) review_queue(context, connection);
    log_info(formatted("cell {} of run {}: {}", cell.id, cell.run_id, name_of(cell.state)));
  });
  if (report.outcome.state == CellState::error) context.changes.announce(Topic::work);
  context.changes.announce(Topic::progress);
}

}  // namespace archgrid
