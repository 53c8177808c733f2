#pragma once

#include <cstdint>
#include <string>

#include "core/model/run.hpp"

namespace archgrid {

class Connection;

// What earlier runs say about the best order and place for a new run's cells. No result depends on it.

/// Remembers whether the cell's combination now fails on its ref, or in its pull request.
void note_last_result(Connection& connection, const Cell& ended_cell);
void note_last_failure(Connection& connection, std::int64_t cell_id);

/// Remembers that the host has the cell's objects.
void note_last_builder(Connection& connection, std::int64_t cell_id, const std::string& host);

/// Marks the cells that failed last time, on the run's own ref or on its base, and gives each its warm host: the one
/// that last built its combination, or else its toolkit, or else its project.
void mark_cells_by_last_results(Connection& connection, std::int64_t run_id);

/// Empty if it has none.
std::string warm_host_of(Connection& connection, std::int64_t cell_id);

}  // namespace archgrid
