#include "server/scheduling/cell_updates.hpp"

#include "core/base/format.hpp"
#include "core/lifecycle/transition.hpp"
#include "server/base/refusal.hpp"
#include "server/store/attempts.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

void CellUpdates::write(Scheduler& scheduler, const std::function<void(Connection&, CellUpdates&)>& work) {
  std::set<Topic> topics;
  scheduler.database.write([&](Connection& connection) {
    CellUpdates updates(connection, scheduler.queue_log, topics);
    work(connection, updates);
    for (const auto run_id : updates.changed_runs_) {
      if (!touch_run(connection, run_id)) continue;
      scheduler.measuring.end_run(connection, run_id);
      record_verdict(connection, run_id);
    }
    if (!updates.changed_runs_.empty()) topics.insert(Topic::progress);
  });
  for (const auto topic : topics) scheduler.changes.announce(topic);
}

Cell CellUpdates::apply(Cell cell, const CellEvent& event) {
  const auto state = cell.state();
  const bool may_keep_siblings_waiting = cell.demand.is_carried && state == CellState::building;
  auto step = transition(std::move(cell), event);
  if (!step) throw Refusal(409, formatted("that cannot happen to a cell that is {}", name_of(state)));

  const auto id = step->cell.id;
  if (step->ends_attempts && abandon_attempts(connection_, id, *step->ends_attempts)) topics_.insert(Topic::leases);
  if (step->starts_tests) start_reserved_tests(connection_, id);
  update_cell(connection_, step->cell);
  changed_runs_.insert(step->cell.run_id);
  if (step->cell.state() == CellState::queued) queue_log_.add(step->cell.run_id);
  if (step->cell.state() == CellState::queued || may_keep_siblings_waiting) topics_.insert(Topic::work);
  return std::move(step->cell);
}

Cell CellUpdates::apply(std::int64_t cell_id, const CellEvent& event) {
  return apply(find_cell(connection_, cell_id).value(), event);
}

void CellUpdates::tell_wait(const QueuedGroup& group, const std::string& reason) {
  if (!set_waiting_reason(connection_, group, reason)) return;
  changed_runs_.insert(group.run_id);
  topics_.insert(Topic::work);  // it may now be another host's turn
}

void CellUpdates::note_new_run(std::int64_t run_id) {
  changed_runs_.insert(run_id);
  queue_log_.add(run_id);
  topics_.insert(Topic::work);
}

}  // namespace archgrid
