#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/model/run.hpp"

namespace archgrid {

class Connection;

/// Only runs of the purpose `branch` change a branch's grid. Local runs have one grid of their own.
void enter_in_grid(Connection& connection, const Cell& ended_cell);

struct GridName {
  bool local = false;
  std::string ref;
};

/// The one to show by default comes first. The local grid is listed only if the project has no other.
std::vector<GridName> list_grids(Connection& connection, std::int64_t project_id);

struct GridEntry {
  std::int64_t latest_cell_id = 0;
  std::optional<std::int64_t> real_cell_id;          // the latest that ran tests or failed to build
  std::optional<std::int64_t> failure_on_other_cpu;  // older, but no cell on that kind has come through since
};

std::vector<GridEntry> load_grid(Connection& connection, std::int64_t project_id, const GridName& name);

/// What a grid needs to know of a run whose cells it shows.
struct GridRun {
  std::int64_t id = 0;
  std::int64_t place = 0;
  Source source;
  std::string matrix_sha256;
  std::string native_arch;  // what stood in for `native`, if anything did

  bool is_before(const GridRun& other) const { return std::pair(place, id) < std::pair(other.place, other.id); }
};
GridRun load_grid_run(Connection& connection, std::int64_t run_id);

/// "main" for refs/heads/main.
std::string short_ref(const std::string& ref);

}  // namespace archgrid
