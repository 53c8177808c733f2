#pragma once

#include <cstdint>

#include "core/base/strings.hpp"

namespace archgrid {

class Connection;

// Results are ordered by the `place` of their run, and within one place by their ids.

/// A rerun stands where its first run does. The run of a GitHub job stands where that job's push belongs, even if the
/// job was late or was run again. Any other run stands last.
void place_new_run(Connection& connection, std::int64_t run_id, std::optional<std::int64_t> rerun_of);

/// The other commits that have results on the run's grid, or soon will, and that stand before the run in history.
Strings commits_that_run_replaces(Connection& connection, std::int64_t run_id);

/// Moves the run in history to before the runs of these commits, and gives them back their places on the grid.
void place_before_commits(Connection& connection, std::int64_t run_id, const Strings& commits);

}  // namespace archgrid
