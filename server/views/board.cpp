#include "server/views/board.hpp"

#include "core/base/json.hpp"
#include "core/display/cell_look.hpp"
#include "core/verdict/guilty_axis.hpp"
#include "core/verdict/verdict.hpp"
#include "server/refusal.hpp"
#include "server/store/cells.hpp"
#include "server/store/grids.hpp"
#include "server/store/projects.hpp"
#include "server/store/reports.hpp"
#include "server/store/runs.hpp"
#include "server/store/test_results.hpp"

namespace archgrid {

namespace {

void add_entry(Connection& connection, const GridEntry& entry, Board& board) {
  auto& shown = board.cells.emplace_back(find_cell(connection, entry.latest_cell_id).value());
  if (!entry.real_cell_id || (shown.state != CellState::built && !is_missed(shown.state))) return;
  auto real = find_cell(connection, *entry.real_cell_id).value();
  // A broken build ends the standing of the results before it, and says nothing about a later build.
  if (!ran_tests(real.state)) return;
  std::swap(real, shown);
  board.newer[shown.id] = std::move(real);
}

}  // namespace

Project require_project(Connection& connection, std::int64_t id) {
  return found(find_project_of(connection, Subject::project, id), "project", id);
}

Board board_of_run(Run run) {
  return {run.project, run.id, run.provenance.ref, {}, run.local, run.keys, run.guilty_axes, std::move(run.cells)};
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
  board.keys = find_run(connection, std::ranges::max_element(board.cells, {}, &Cell::run_id)->run_id)->keys;
  for (const auto& cell : board.cells) {
    for (const auto& entry : cell.values) {
      if (!contains(board.keys, entry.first)) board.keys.push_back(entry.first);
    }
  }
  board.guilty_axes = find_guilty_axes(board.cells, board.keys);
  return board;
}

void add_contributed_cells(Connection& connection, Board& board) {
  const bool is_default = board.refs.empty() || board.refs.front() == board.ref;
  for (const auto id : contributed_cells(connection, board.project.id, is_default ? "" : board.ref))
    board.contributed.push_back(find_cell(connection, id).value());
}

Json matrix_view(Board board, const Page& page) {
  Json view{{"project", board.project},
            {"ref", board.ref},
            {"refs", board.refs},
            {"local", board.local},
            {"keys", board.keys},
            {"summary", board.cells.empty() ? "" : summarise_cells(board.cells)},
            {"sentence", state_sentence(board.cells)},
            {"guilty_axes", board.guilty_axes},
            {"contributed", board.contributed},
            {"entries", Json::array()}};
  view["next_offset"] = page.cut(board.cells);
  for (const auto& cell : board.cells)
    view["entries"].push_back(
        {{"cell", cell}, {"newer", board.newer.contains(cell.id) ? Json(board.newer.at(cell.id)) : Json()}});
  return view;
}

Json test_grid_view(Connection& connection, const Board& board, const Page& rows, const Page& columns) {
  std::vector<const Cell*> cells;
  for (const auto& cell : board.cells) {
    if (ran_tests(cell.state)) cells.push_back(&cell);
  }
  std::ranges::stable_partition(cells, [](const Cell* cell) { return cell->state == CellState::failed; });
  Json view{{"cells", Json::array()}, {"tests", Json::array()}, {"next_cell_offset", columns.cut(cells)}};
  std::vector<std::int64_t> ids;
  for (const Cell* cell : cells) {
    ids.push_back(cell->id);
    view["cells"].push_back({{"id", cell->id}, {"values", combination_of(cell->values)}});
  }
  auto names = list_test_names(connection, ids, rows.offset, rows.limit + 1);
  view["next_offset"] = rows.trim_lookahead(names);
  for (const auto& name : names) {
    auto statuses = Json::array();
    for (const auto id : ids) {
      const auto result = find_test_result(connection, id, name);
      statuses.push_back(result ? Json(result->status) : Json());
    }
    view["tests"].push_back({{"name", name}, {"statuses", std::move(statuses)}});
  }
  return view;
}

std::string short_ref(const std::string& ref) {
  for (const std::string_view prefix : {"refs/heads/", "refs/tags/"}) {
    if (ref.starts_with(prefix)) return ref.substr(prefix.size());
  }
  return ref;
}

}  // namespace archgrid
