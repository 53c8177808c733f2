#pragma once

#include <optional>
#include <vector>

#include "core/model/host.hpp"
#include "server/scheduling/cell_updates.hpp"

namespace archgrid {

std::vector<Host> known_hosts(const Scheduler& scheduler, Connection& connection);

/// Brings the placer up to date. Call it within a write.
QueueLog::Epoch refresh_placer(Scheduler& scheduler, Connection& connection);

/// Tells each queued cell of the run what it waits for, and ends those that cannot be served.
void review_queued_run(Scheduler& scheduler, Connection& connection, CellUpdates& updates, std::int64_t run_id);

/// The same for every run.
void review_queue(Scheduler& scheduler, Connection& connection, CellUpdates& updates);

/// Call about once a second: takes back expired leases and reservations, and reviews what has changed in the queue.
void sweep(Scheduler& scheduler);

/// Removes the carried builds that no cell waits for, once they are old or in the way.
void expire_artifacts(Scheduler& scheduler);

/// The same for cells' outputs.
void expire_outputs(Scheduler& scheduler);

}  // namespace archgrid
