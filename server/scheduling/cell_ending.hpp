#pragma once

#include <vector>

#include "core/model/run.hpp"

namespace archgrid {

class Connection;

/// Gives the cell its final state, ends its leases, and judges the run if it was the last.
void end_cell(Connection& connection, Cell& cell, const Outcome& outcome, const std::vector<TestResult>& tests = {});

/// Ends the cell's attempts with this outcome, and queues it again.
void requeue_cell(Connection& connection, Cell& cell, const Outcome& attempt_outcome);

/// After an agent's silence: like retry_cell, but the attempts stay open until another claim takes the cell.
void lapse_cell(Connection& connection, Cell& cell);

/// Gives a lapsed cell back to the host whose attempts are open.
void revive_cell(Connection& connection, std::int64_t cell_id);

/// What becomes of a lapsed attempt that is not revived.
Outcome silence_of(const std::string& host);

/// After a host's fault: queues the cell again, or ends it in `error` at the third.
void retry_cell(Connection& connection, Cell& cell, const Outcome& error);

}  // namespace archgrid
