#include "server/scheduling/queue.hpp"

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/lifecycle/transition.hpp"
#include "server/store/attempt_outputs.hpp"
#include "server/store/attempts.hpp"
#include "server/store/carried_builds.hpp"
#include "server/store/hosts.hpp"

namespace archgrid {

namespace {

/// A server that was paused, or swapped out, has heard nobody.
void forgive_own_stall(Scheduler& scheduler) {
  const auto now = SteadyClock::now();
  if (now - std::exchange(scheduler.last_sweep, now) < std::max(scheduler.settings.lease / 2, Milliseconds(1000)))
    return;
  scheduler.hosts.renew_grace();
  scheduler.claims.renew_grace();
}

void review_groups(Scheduler& scheduler, Connection& connection, CellUpdates& updates, std::int64_t run_id) {
  const auto now = SteadyClock::now();
  const auto blocked_before = std::exchange(scheduler.blocked_since[run_id], {});
  scheduler.blocked_since.erase(run_id);
  for (const auto& group : queued_groups_of_run(connection, run_id)) {
    const auto& placement = scheduler.placer.place(group.request);
    const auto reason = describe(placement);
    const auto end_group = [&](const CellEvent& event) {
      for (auto& cell : cells_of_group(connection, group)) updates.apply(std::move(cell), event);
    };
    if (placement.kind == Placement::Kind::unavailable) {
      end_group(Unservable{reason});
    } else if (placement.kind == Placement::Kind::blocked) {
      const auto key = group.first_cell_id;
      const auto since = blocked_before.contains(key) ? blocked_before.at(key) : now;
      scheduler.blocked_since[run_id][key] = since;
      if (now - since >= scheduler.settings.card_wait) {
        end_group(WaitedTooLong{reason});
      } else {
        updates.tell_wait(group, "waiting: " + reason);
      }
    } else {
      updates.tell_wait(group, reason);
    }
  }
}

/// A run needs another look if cells were queued in it, if it is blocked, or if the hosts have changed.
void review_changes(Scheduler& scheduler, Connection& connection, CellUpdates& updates) {
  const auto epoch = refresh_placer(scheduler, connection);
  auto& bookmark = scheduler.swept_up_to;
  auto run_ids = bookmark ? scheduler.queue_log.catch_up(*bookmark, epoch) : std::nullopt;
  const auto runs = runs_under_way(connection, scheduler.settings.is_local());
  scheduler.fair_share.update(runs, SteadyClock::now());
  if (!run_ids) {
    bookmark = scheduler.queue_log.bookmark(epoch);
    run_ids.emplace();
    for (const auto& run : runs) run_ids->insert(run.id);
  }
  for (const auto& entry : scheduler.blocked_since) run_ids->insert(entry.first);
  for (const auto run_id : *run_ids) review_groups(scheduler, connection, updates, run_id);
}

}  // namespace

std::vector<Host> known_hosts(const Scheduler& scheduler, Connection& connection) {
  auto hosts = load_hosts(connection, scheduler.settings.local_host);
  for (auto& host : hosts) host.online = scheduler.hosts.is_alive(host.name);
  return hosts;
}

QueueLog::Epoch refresh_placer(Scheduler& scheduler, Connection& connection) {
  scheduler.placer.refresh(connection, scheduler.hosts, scheduler.settings.local_host);
  return {scheduler.placer.epoch(), version_of_others(connection)};
}

void review_queued_run(Scheduler& scheduler, Connection& connection, CellUpdates& updates, std::int64_t run_id) {
  refresh_placer(scheduler, connection);
  review_groups(scheduler, connection, updates, run_id);
}

void review_queue(Scheduler& scheduler, Connection& connection, CellUpdates& updates) {
  const auto runs = runs_under_way(connection, scheduler.settings.is_local());
  if (!runs.empty()) refresh_placer(scheduler, connection);
  for (const auto& run : runs) review_groups(scheduler, connection, updates, run.id);
}

void sweep(Scheduler& scheduler) {
  CellUpdates::write(scheduler, [&](Connection& connection, CellUpdates& updates) {
    forgive_own_stall(scheduler);
    for (const auto& attempt : running_attempts(connection, scheduler.settings.is_local())) {
      if (attempt.has_lapsed || scheduler.claims.is_alive(attempt.claim_id)) continue;
      log_warning(formatted("cell {}: {}", attempt.cell_id, silence_of(attempt.host).reason));
      updates.apply(attempt.cell_id, Lapsed{count_errors(connection, attempt.cell_id)});
    }
    if (scheduler.reservations.expire()) updates.offer_work();
    review_changes(scheduler, connection, updates);
  });
}

void expire_outputs(Scheduler& scheduler) {
  const auto& settings = scheduler.settings;
  scheduler.database.write([&](Connection& connection) {
    give_up_outputs(connection, unix_time_ms() - settings.output_age.count(), settings.output_bytes);
    // Within the write, so that no attempt starts meanwhile.
    scheduler.outputs.remove_all_but(leases_with_outputs(connection));
  });
}

void expire_artifacts(Scheduler& scheduler) {
  const bool was_full = scheduler.artifacts.is_full();
  // Within a write, so that no artifact becomes wanted meanwhile.
  scheduler.database.write([&](Connection& connection) {
    scheduler.artifacts.expire(wanted_artifacts(connection), scheduler.settings.artifact_age);
  });
  if (was_full) scheduler.changes.announce(Topic::work);
}

}  // namespace archgrid
