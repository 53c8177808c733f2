#pragma once

#include <map>

#include "core/model/run.hpp"
#include "server/store/grids.hpp"

namespace archgrid {

class Connection;

/// Results that are shown together: the cells of a run, or each combination's latest on a branch or tag.
struct Board {
  Project project;
  std::int64_t run_id = 0;  // zero for a branch or tag
  std::string ref;
  Strings refs;
  bool local = false;
  Strings keys;
  std::vector<GuiltyAxis> guilty_axes;  // from the cells of `source()` alone
  std::vector<Cell> cells;
  std::map<std::int64_t, Cell> newer;  // by a cell's id, a later one that learned less: it was only built, or never ran
  std::vector<Cell> contributed;       // from reports of bundles; nothing is concluded from them
  std::map<std::int64_t, GridRun> runs;  // of `cells` and `newer`, by id
  std::int64_t latest_run_id = 0;        // the last of them in history; zero without cells

  /// One of `cells`, found by going through them.
  const Cell& cell(std::int64_t id) const;

  const GridRun& run_of(const Cell& cell) const { return runs.at(cell.run_id); }

  /// The latest that has any result. Only for a board with cells.
  const Source& source() const { return runs.at(latest_run_id).source; }

  bool is_behind(const Cell& cell) const { return run_of(cell).source.digest != source().digest; }
};

/// These refuse what is unknown with 404.
Project require_project(Connection& connection, std::int64_t id);
Board board_of_run(Run run);
Board board_of_run(Connection& connection, std::int64_t id);

/// `ref` may be short. An empty one picks the main branch, or else the one with the newest result.
/// A combination that the latest run's matrix file no longer has is left out.
Board board_of_ref(Connection& connection, const Project& project, const std::string& ref);

/// The board's cells, as they count for its badge: an earlier pass does not stand for a cell that has left the latest
/// run incomplete.
std::vector<Cell> standing_cells(const Board& board);

/// "toolkit=13 size=2", or for a matrix without axes, the project's name.
std::string label_in(const Run& run, const Values& values);

}  // namespace archgrid
