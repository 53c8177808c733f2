#include "server/scheduling/leases.hpp"

#include "core/base/log.hpp"
#include "server/refusal.hpp"
#include "server/scheduling/carrying.hpp"
#include "server/scheduling/cell_ending.hpp"
#include "server/scheduling/queue.hpp"
#include "server/scheduling/report_check.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/cells.hpp"
#include "server/store/grids.hpp"
#include "server/store/kernel_uses.hpp"
#include "server/store/logs.hpp"
#include "server/store/runs.hpp"
#include "server/store/test_results.hpp"

namespace archgrid {

namespace {

LeasedAttempt held_attempt(Connection& connection, const Caller& caller, const std::string& lease) {
  auto attempt = find_attempt(connection, lease);
  if (!attempt) throw Refusal(410, "the lease is unknown or was withdrawn");
  if (!holds(caller, *attempt)) throw Refusal(403, "the lease was granted to another token");
  refuse_if_withdrawn(*attempt);
  return std::move(*attempt);
}

std::string why_only_built(const Context& context, const Demand& demand) {
  if (context.settings.builds_only) return "it was built for a bundle";
  if (!demand.has_tests) return "there is no test step";
  return demand.gpu == "any" ? "no host has a card that could run it" : formatted("no host has an {} card", demand.gpu);
}

void advance_cell(Context& context, Connection& connection, Cell& cell, const LeasedAttempt& attempt,
                  const AttemptReport& report) {
  auto outcome = report.outcome;
  if (attempt.job == Job::build && (outcome.state == CellState::built || outcome.state == CellState::build_failed))
    return share_build(connection, attempt, report);
  if (attempt.job == Job::test && cell.demand.build && outcome.state == CellState::unavailable)
    return pass_over_host(connection, cell, attempt.host, outcome);
  if (attempt.job == Job::test && report.needs_new_build) {
    context.artifacts.remove(find_artifact(connection, cell.id).value().archive.sha256);
    forget_build(connection, cell);
  }
  if (outcome.state == CellState::error && report.may_retry) return retry_cell(connection, cell, outcome);
  if (outcome.state != CellState::built) return end_cell(connection, cell, outcome, report.tests);
  const auto reserved = open_attempts_of_claim(connection, attempt.claim_id);
  if (reserved.empty()) {
    outcome.reason = why_only_built(context, cell.demand);
    return end_cell(connection, cell, outcome);
  }
  start_attempt(connection, reserved.front().id);
  static_cast<Outcome&>(cell) = outcome;
  cell.state = CellState::testing;
  update_cell(connection, cell);
  touch_run(connection, cell.run_id);
}

}  // namespace

// Weak, so that the chaos test can link an archgrid without it.
[[gnu::weak]] void refuse_if_withdrawn(const LeasedAttempt& attempt) {
  if (!attempt.is_open() && !attempt.reported) throw Refusal(410, "the lease has ended: " + attempt.outcome->reason);
}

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

std::int64_t accept_artifact_chunk(Context& context, const Caller& caller, const std::string& lease,
                                   std::int64_t offset, std::string_view bytes) {
  const auto attempt =
      context.database.read([&](Connection& connection) { return held_attempt(connection, caller, lease); });
  if (!attempt.is_open()) throw Refusal(410, "the attempt has been reported");
  if (attempt.job != Job::build) throw InputError("this lease makes no artifact");
  return context.artifacts.append(attempt.lease, offset, bytes);
}

std::string read_artifact_chunk(Context& context, const Caller& caller, const std::string& lease, std::int64_t offset) {
  const auto artifact = context.database.read([&](Connection& connection) {
    const auto attempt = held_attempt(connection, caller, lease);
    if (!attempt.is_open()) throw Refusal(410, "the attempt has been reported");
    if (attempt.job != Job::test) throw InputError("this lease tests no artifact");
    return find_artifact(connection, attempt.cell_id).value();
  });
  return context.artifacts.read(artifact.archive.sha256, offset);
}

void accept_report(Context& context, const Caller& caller, const std::string& lease, const AttemptReport& report) {
  const auto held =
      context.database.read([&](Connection& connection) { return held_attempt(connection, caller, lease); });
  if (held.reported) return;
  if (report.artifact.has_value() != (held.job == Job::build && report.outcome.state == CellState::built))
    throw InputError("artifact: a build that is carried has one if it is 'built', and nothing else has");
  // Outside the write, which would wait for the whole file to be read.
  if (report.artifact) context.artifacts.finish(held.lease, report.artifact->archive);

  context.database.write([&](Connection& connection) {
    const auto attempt = held_attempt(connection, caller, lease);
    if (attempt.reported) return;
    if (!attempt.started_at_ms) throw Refusal(409, "the build has not been reported yet");
    keep_lease(context, connection, attempt);
    auto cell = find_cell(connection, attempt.cell_id).value();
    check_report(report, attempt.phase, cell.demand, attempt.gpu);
    if (!report.newer_commits.empty()) place_before_commits(connection, cell.run_id, report.newer_commits);
    close_attempt(connection, attempt.id, report.outcome, true);
    insert_test_results(connection, attempt.id, report.tests);
    insert_kernel_uses(connection, attempt.id, report.kernels);
    advance_cell(context, connection, cell, attempt, report);
    if (cell.state == CellState::queued || report.artifact) review_queue(context, connection);
    log_info(formatted("cell {} of run {}: {}", cell.id, cell.run_id,
                       name_of(report.artifact ? CellState::built : cell.state)));
  });
  if (report.outcome.state == CellState::error || held.job != Job::whole) context.changes.announce(Topic::work);
  context.changes.announce(Topic::progress);
}

}  // namespace archgrid
