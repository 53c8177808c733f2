#include "server/views/board.hpp"

#include <set>

#include "core/verdict/guilty_axis.hpp"
#include "core/verdict/verdict.hpp"
#include "server/base/refusal.hpp"
#include "server/store/cells.hpp"
#include "server/store/grids.hpp"
#include "server/store/projects.hpp"
#include "server/store/runs.hpp"
#include "server/views/stored_matrix.hpp"

namespace archgrid {

namespace {

/// Notes the cell's run too.
Cell load_for_board(Connection& connection, std::int64_t cell_id, Board& board) {
  auto cell = find_cell(connection, cell_id).value();
  if (board.runs.contains(cell.run_id)) return cell;
  const auto& run = board.runs[cell.run_id] = load_grid_run(connection, cell.run_id);
  if (board.latest_run_id == 0 || board.runs.at(board.latest_run_id).is_before(run)) board.latest_run_id = run.id;
  return cell;
}

void add_entry(Connection& connection, const GridEntry& entry, Board& board) {
  auto& shown = board.cells.emplace_back(load_for_board(connection, entry.latest_cell_id, board));
  if (entry.failure_on_other_cpu && !is_failure(shown.state())) {
    shown = load_for_board(connection, *entry.failure_on_other_cpu, board);
    return;
  }
  if (!entry.real_cell_id || (shown.state() != CellState::built && !is_missed(shown.state()))) return;
  auto real = load_for_board(connection, *entry.real_cell_id, board);
  // A broken build ends the standing of the results before it, and says nothing about a later build.
  if (!ran_tests(real.state())) return;
  std::swap(real, shown);
  board.newer[shown.id] = std::move(real);
}

void drop_combinations_that_left(Connection& connection, Board& board) {
  const auto& file = board.runs.at(board.latest_run_id).matrix_sha256;
  const auto is_of_other_file = [&](const Cell& cell) {
    const auto newer = board.newer.find(cell.id);
    return board.run_of(newer == board.newer.end() ? cell : newer->second).matrix_sha256 != file;
  };
  if (std::ranges::none_of(board.cells, is_of_other_file)) return;
  const auto listed = combinations_in_file(connection, board.latest_run_id);
  if (listed.empty()) return;
  const std::set<Values> in_file(listed.begin(), listed.end());
  std::erase_if(board.cells, [&](const Cell& cell) {
    auto values = combination_of(cell.values);
    if (!is_of_other_file(cell) || in_file.contains(values)) return false;
    if (board.run_of(cell).native_arch.empty()) return true;
    values["arch"] = "native";
    return !in_file.contains(values);
  });
}

/// Across commits, a difference between cells may be the commits' doing.
std::vector<GuiltyAxis> guilty_axes_of_latest_source(const Board& board) {
  if (std::ranges::none_of(board.cells, [&](const Cell& cell) { return board.is_behind(cell); }))
    return find_guilty_axes(board.cells, board.keys);
  std::vector<Cell> cells;
  for (const auto& cell : board.cells) {
    const auto& latest = board.is_behind(cell) && board.newer.contains(cell.id) ? board.newer.at(cell.id) : cell;
    if (!board.is_behind(latest)) cells.push_back(latest);
  }
  return find_guilty_axes(cells, board.keys);
}

}  // namespace

const Cell& Board::cell(std::int64_t id) const {
  return cells.at(std::ranges::find(cells, id, &Cell::id) - cells.begin());
}

Project require_project(Connection& connection, std::int64_t id) {
  return found(find_project_of(connection, Subject::project, id), "project", id);
}

Board board_of_run(Run run) {
  Board board{run.project, run.id, run.provenance.ref, {}, run.local, run.keys, run.guilty_axes, std::move(run.cells)};
  board.runs[run.id] = GridRun{.id = run.id, .source = run.source};
  board.latest_run_id = run.id;
  return board;
}

Board board_of_run(Connection& connection, std::int64_t id) {
  return board_of_run(found(find_whole_run(connection, id), "run", id));
}

Board board_of_ref(Connection& connection, const Project& project, const std::string& ref) {
  Board board{.project = project};
  const auto grids = list_grids(connection, project.id);
  for (const auto& grid : grids) board.refs.push_back(grid.ref);
  const auto chosen = std::ranges::find_if(
      grids, [&](const GridName& grid) { return ref.empty() || grid.ref == ref || short_ref(grid.ref) == ref; });
  if (chosen == grids.end()) {
    if (ref.empty()) return board;
    throw Refusal(404,
                  formatted("there are no results for '{}'; {}", shortened(ref, 200), suggest_word(ref, board.refs)));
  }
  board.ref = chosen->ref;
  board.local = chosen->local;
  const auto entries = load_grid(connection, project.id, *chosen);
  board.cells.reserve(entries.size());
  for (const auto& entry : entries) add_entry(connection, entry, board);
  drop_combinations_that_left(connection, board);
  board.keys = find_run(connection, board.latest_run_id).value().keys;
  for (const auto& cell : board.cells) {
    for (const auto& entry : cell.values) {
      if (!contains(board.keys, entry.first)) board.keys.push_back(entry.first);
    }
  }
  board.guilty_axes = guilty_axes_of_latest_source(board);
  return board;
}

std::vector<Cell> standing_cells(const Board& board) {
  auto cells = board.cells;
  for (auto& cell : cells) {
    if (cell.state() != CellState::passed || fails_its_run(cell) || !board.newer.contains(cell.id)) continue;
    if (const auto& newer = board.newer.at(cell.id); is_missed(newer.state()) || misses_requirement(newer))
      cell = newer;
  }
  return cells;
}

std::string label_in(const Run& run, const Values& values) {
  const auto label = describe(combination_of(values), run.keys);
  return label.empty() ? run.project.name : label;
}

}  // namespace archgrid
