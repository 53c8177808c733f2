#pragma once

#include "core/lifecycle/cell_event.hpp"
#include "core/model/run.hpp"
#include "server/scheduling/scheduler.hpp"
#include "server/store/cells.hpp"

namespace archgrid {

/// The changes of cells in one write. Nothing else stores a cell, touches its run, or announces either.
class CellUpdates {
 public:
  /// Calls `work` in a write. It then touches the runs that have changed, and once that is on disk, wakes the polls.
  static void write(Scheduler& scheduler, const std::function<void(Connection&, CellUpdates&)>& work);

  /// Returns the cell as it is afterwards. Refuses with 409 an event that cannot happen to it.
  Cell apply(Cell cell, const CellEvent& event);
  Cell apply(std::int64_t cell_id, const CellEvent& event);

  /// For all of a group at once, which may have thousands of cells.
  void tell_wait(const QueuedGroup& group, const std::string& reason);

  void note_new_run(std::int64_t run_id);

  /// Makes the waiting claims look again.
  void offer_work() { topics_.insert(Topic::work); }

 private:
  CellUpdates(Connection& connection, QueueLog& queue_log, std::set<Topic>& topics)
      : connection_(connection), queue_log_(queue_log), topics_(topics) {}

  Connection& connection_;
  QueueLog& queue_log_;
  std::set<Topic>& topics_;
  std::set<std::int64_t> changed_runs_;
};

}  // namespace archgrid
