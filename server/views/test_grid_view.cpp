#include "server/views/test_grid_view.hpp"

#include "core/base/json.hpp"
#include "server/store/test_results.hpp"

namespace archgrid {

ARCHGRID_OUTPUT_JSON(TestGridColumn, id, values)
ARCHGRID_OUTPUT_JSON(TestGridRow, name, statuses)
ARCHGRID_OUTPUT_JSON(TestGridView, cells, tests, next_cell_offset, next_offset)

TestGridView test_grid_view(Connection& connection, const Board& board, const Page& rows, const Page& columns) {
  std::vector<const Cell*> cells;
  for (const auto& cell : board.cells) {
    if (ran_tests(cell.state())) cells.push_back(&cell);
  }
  std::ranges::stable_partition(cells, [](const Cell* cell) { return cell->state() == CellState::failed; });
  TestGridView view{.next_cell_offset = columns.cut(cells)};
  std::vector<std::int64_t> ids;
  for (const Cell* cell : cells) {
    ids.push_back(cell->id);
    view.cells.push_back({cell->id, combination_of(cell->values)});
  }

  auto names = list_test_names(connection, ids, rows.offset, rows.limit + 1);
  view.next_offset = rows.trim_lookahead(names);
  for (const auto& name : names) {
    auto& statuses = view.tests.emplace_back(TestGridRow{name}).statuses;
    for (const auto id : ids) {
      const auto result = find_test_result(connection, id, name);
      statuses.push_back(result ? std::optional(result->status) : std::nullopt);
    }
  }
  return view;
}

}  // namespace archgrid
