#pragma once

#include "core/base/json_fwd.hpp"
#include "server/views/board.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

inline constexpr std::int64_t test_grid_columns = 24;

struct TestGridColumn {
  std::int64_t id = 0;  // of a cell
  Values values;
};

struct TestGridRow {
  std::string name;
  std::vector<std::optional<TestStatus>> statuses;  // for each column
};

/// Tests by the cells that ran any, failures first both ways.
struct TestGridView {
  std::vector<TestGridColumn> cells;
  std::vector<TestGridRow> tests;
  NextOffset next_cell_offset;
  NextOffset next_offset;
};

ARCHGRID_DECLARE_OUTPUT_JSON(TestGridView);

TestGridView test_grid_view(Connection& connection, const Board& board, const Page& rows, const Page& columns);

}  // namespace archgrid
