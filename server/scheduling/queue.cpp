#include "server/scheduling/queue.hpp"

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/placement/placement.hpp"
#include "server/scheduling/cell_ending.hpp"
#include "server/store/attempts.hpp"
#include "server/store/cells.hpp"
#include "server/store/hosts.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

namespace {

/// A server that was paused, or swapped out, has heard nobody.
void forgive_own_stall(Context& context) {
  const auto now = SteadyClock::now();
  if (now - std::exchange(context.last_sweep, now) < std::max(context.settings.lease / 2, Milliseconds(1000))) return;
  context.hosts.renew_grace();
  context.claims.renew_grace();
}

/// The end of a group that cannot be served, or can wait no longer.
std::optional<Outcome> final_outcome(const Context& context, const Placement& placement, SteadyClock::duration waited) {
  if (placement.kind == Placement::Kind::unavailable) return Outcome{CellState::unavailable, placement.reason};
  if (placement.kind != Placement::Kind::blocked || waited < context.settings.card_wait) return std::nullopt;
  return Outcome{
      .state = CellState::error,
      .reason = placement.reason,
      .fix =
          "Bring it back, mend it or resume it, and rerun. If it is gone for good, forget it with 'archgrid retire "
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
  context.fair_share.update(runs_under_way(connection, context.settings.is_local()), SteadyClock::now());
  if (groups.empty()) return false;
  context.placer.refresh(connection, context.hosts, context.settings.local_host);
  const auto now = SteadyClock::now();
  bool has_changed = false;
  for (const auto& group : groups) {
    const auto& placement = context.placer.place(group.demand, group.code);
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
    forgive_own_stall(context);
    bool any_expired = false;
    for (const auto& attempt : running_attempts(connection, context.settings.is_local())) {
      if (attempt.has_lapsed || context.claims.is_alive(attempt.claim_id)) continue;
      auto cell = find_cell(connection, attempt.cell_id).value();
      log_warning(formatted("cell {}: {}", cell.id, silence_of(attempt.host).reason));
      lapse_cell(connection, cell);
      any_expired = true;
    }
    return review_queue(context, connection) || any_expired;
  });
  if (has_changed) context.changes.announce_all();
}

}  // namespace archgrid
