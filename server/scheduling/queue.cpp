#include "server/scheduling/queue.hpp"

#include "core/base/digest.hpp"
#include "core/base/log.hpp"
#include "core/placement/placement.hpp"
#include "server/refusal.hpp"
#include "server/scheduling/cell_ending.hpp"
#include "server/scheduling/hosts.hpp"
#include "server/scheduling/leases.hpp"
#include "server/store/attempts.hpp"
#include "server/store/cells.hpp"
#include "server/store/hosts.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

namespace {

Assignment assignment_of(const Context& context, Connection& connection, const std::vector<LeasedAttempt>& attempts) {
  const auto cell = find_cell(connection, attempts.front().cell_id).value();
  const auto run = find_run(connection, cell.run_id).value();
  const auto matrix_text = load_matrix_text(connection, run.id);
  Assignment assignment{.run_id = run.id,
                        .cell_id = cell.id,
                        .source = run.source,
                        .trust = run.provenance.trust,
                        .matrix_digest = sha256_hex(matrix_text),
                        .matrix_text = run.source.kind == SourceKind::bundled ? matrix_text : "",
                        .selection = run.selection,
                        .values = cell.values,
                        .gpu = attempts.front().gpu,
                        .lease_ms = context.settings.lease.count()};
  for (const auto& attempt : attempts) {
    (attempt.phase == Phase::build ? assignment.build_lease : assignment.test_lease) = attempt.lease;
  }
  return assignment;
}

void lease_first_fitting_cell(const Context& context, Connection& connection, const Caller& caller,
                              const Claim& claim) {
  const auto groups = queued_groups(connection, context.settings.is_local());
  if (groups.empty()) return;
  const auto hosts = known_hosts(context, connection);
  const auto claimant = std::ranges::find(hosts, claim.host, &Host::name);
  if (claimant == hosts.end()) return;
  for (const auto& group : groups) {
    const auto takers = place(group.demand, group.code, hosts).takers;
    if (!takers.contains(claimant->id) ||
        !is_in_scope(project_repository(group.code.source), caller.token.value().scope))
      continue;
    const auto& gpu = takers.at(claimant->id);
    auto cell = find_cell(connection, group.first_cell_id).value();
    insert_attempt(connection, cell.id, Phase::build, claim, gpu, caller.token_id());
    if (cell.demand.has_tests && (cell.demand.gpus == 0 || !gpu.empty())) {
      insert_attempt(connection, cell.id, Phase::test, claim, gpu, caller.token_id());
    }
    cell.state = CellState::building;
    cell.reason.clear();
    cell.host = claim.host;
    update_cell(connection, cell);
    touch_run(connection, cell.run_id);
    return;
  }
}

/// The end of a group that cannot be served, or can wait no longer.
std::optional<Outcome> final_outcome(const Context& context, const Placement& placement, SteadyClock::duration waited) {
  if (placement.kind == Placement::Kind::unavailable) return Outcome{CellState::unavailable, placement.reason};
  if (placement.kind != Placement::Kind::blocked || waited < context.settings.card_wait) return std::nullopt;
  return Outcome{.state = CellState::error,
                 .reason = placement.reason,
                 .fix =
                     "Bring it back, or resume it, and rerun. If it is gone for good, forget it with 'archgrid retire "
                     "HOST-OR-CARD-UUID'."};
}

}  // namespace

std::vector<Host> known_hosts(const Context& context, Connection& connection) {
  auto hosts = load_hosts(connection, context.settings.local_host);
  for (auto& host : hosts) host.online = context.hosts.is_alive(host.name);
  return hosts;
}

bool review_queue(Context& context, Connection& connection) {
  const auto blocked_before = std::exchange(context.blocked_since, {});
  const auto groups = queued_groups(connection, context.settings.is_local());
  if (groups.empty()) return false;
  const auto hosts = known_hosts(context, connection);
  const auto now = SteadyClock::now();
  bool has_changed = false;
  for (const auto& group : groups) {
    const auto placement = place(group.demand, group.code, hosts);
    const bool is_blocked = placement.kind == Placement::Kind::blocked;
    const auto since = blocked_before.contains(group.first_cell_id) ? blocked_before.at(group.first_cell_id) : now;
    if (is_blocked) context.blocked_since[group.first_cell_id] = since;
    if (const auto outcome = final_outcome(context, placement, now - since)) {
      for (auto& cell : cells_of_group(connection, group)) end_cell(connection, cell, *outcome);
      has_changed = true;
    } else if (set_waiting_reason(connection, group, (is_blocked ? "waiting: " : "") + placement.reason)) {
      touch_run(connection, group.run_id);
      has_changed = true;
    }
  }
  return has_changed;
}

void sweep(Context& context) {
  const bool has_changed = context.database.write([&](Connection& connection) {
    bool any_expired = false;
    for (const auto& attempt : running_attempts(connection, context.settings.is_local())) {
      if (context.claims.is_alive(attempt.claim_id)) continue;
      auto cell = find_cell(connection, attempt.cell_id).value();
      const auto reason = formatted("the agent on {} stopped answering", attempt.host);
      log_warning(formatted("cell {}: {}", cell.id, reason));
      retry_cell(connection, cell, {CellState::error, reason});
      any_expired = true;
    }
    return review_queue(context, connection) || any_expired;
  });
  if (has_changed) context.changes.announce_all();
}

std::optional<Assignment> claim_next_cell(Context& context, const Caller& caller, const Claim& claim) {
  check_protocol(claim.protocol);
  if (claim.claim_id.empty()) throw InputError("claim_id: it may not be empty");
  auto assignment = context.database.write([&](Connection& connection) -> std::optional<Assignment> {
    require_host(connection, caller, claim.host);
    if (find_agent_id(connection, claim.host) != claim.agent_id) {
      throw Refusal(409, formatted("this agent is not registered as '{}'", shortened(claim.host, 100)));
    }
    context.hosts.hear(claim.host);
    // Tests run where the build is, so no cell ever waits in the test phase.
    if (claim.phase == Phase::build && open_attempts_of_claim(connection, claim.claim_id).empty()) {
      lease_first_fitting_cell(context, connection, caller, claim);
    }
    const auto attempts = open_attempts_of_claim(connection, claim.claim_id);
    if (attempts.empty()) return std::nullopt;
    if (attempts.front().host != claim.host || !holds(caller, attempts.front()))
      throw Refusal(409, "claim_id: another host is using it");
    context.claims.hear(claim.claim_id);
    return assignment_of(context, connection, attempts);
  });
  if (assignment) context.changes.announce(Topic::progress);
  return assignment;
}

}  // namespace archgrid
