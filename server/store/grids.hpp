#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/run.hpp"

namespace archgrid {

class Connection;

/// Only clean, trusted runs outside pull requests change a branch's grid. Local runs have one grid of their own.
void enter_in_grid(Connection& connection, const Cell& ended_cell);

/// The other commits that have results on the run's grid, or soon will, and that stand before the run in history.
Strings commits_that_run_replaces(Connection& connection, std::int64_t run_id);

/// Moves the run in history to before the runs of these commits, and gives them back their places on the grid.
void place_before_commits(Connection& connection, std::int64_t run_id, const Strings& commits);

struct GridName {
  bool local = false;
  std::string ref;
};

/// The one to show by default comes first. The local grid is listed only if the project has no other.
std::vector<GridName> list_grids(Connection& connection, std::int64_t project_id);

struct GridEntry {
  std::int64_t latest_cell_id = 0;
  std::optional<std::int64_t> real_cell_id;  // the latest that ran tests or failed to build
};

std::vector<GridEntry> load_grid(Connection& connection, std::int64_t project_id, const GridName& name);

}  // namespace archgrid
