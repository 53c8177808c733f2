#pragma once

#include <vector>

#include "core/model/run.hpp"

namespace archgrid {

class Connection;

/// Gives the cell its final state, ends its leases, and judges the run if it was the last.
void end_cell(Connection& connection, Cell& cell, const Outcome& outcome, const std::vector<TestResult>& tests = {});

/// Ends the cell's attempts with this outcome, and queues it again.
void requeue_cell(Connection& connection, Cell& cell, const Outcome& attempt_outcome);

/// After a host's fault: queues the cell again, or ends it in `error` at the third.
void retry_cell(Connection& connection, Cell& cell, const Outcome& error);

}  // namespace archgrid
