#include "core/base/json.hpp"
#include "server/http/requested.hpp"
#include "server/pages/grid_part.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/views/stored_matrix.hpp"
#include "server/views/test_grid_view.hpp"

namespace archgrid {

Response test_grid_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    const auto board = requested_board(connection, request);
    const auto rows = request.page(100, 1000);
    const Page columns{request.number("cell_offset"), test_grid_columns};
    const auto view = test_grid_view(connection, board, rows, columns);
    const auto names = cell_names(connection, board);
    const auto column_part = [&](const TestGridColumn& cell) -> Json {
      const auto& whole = board.cell(cell.id);
      return {{"id", cell.id}, {"words", names.phrases_of(whole)}, {"tested", tested_source_part(board, whole)}};
    };
    const auto slot_part = [](std::optional<TestStatus> status) -> Json { return {{"status", status}}; };
    const auto row_part = [&](const TestGridRow& test) -> Json {
      return {{"name", test.name}, {"slots", parts_of(test.statuses, slot_part)}};
    };
    Json data{{"next_offset", view.next_offset},
              {"pager", pager_part(request, rows, view.next_offset)},
              {"column_pager", pager_part(request, columns, view.next_cell_offset, "cell_offset")}};
    data["cells"] = parts_of(view.cells, column_part);
    data["tests"] = parts_of(view.tests, row_part);
    data["tabs"] =
        board.run_id == 0 ? tabs_part(board.project, request.text("ref"), "tests") : tabs_part(board.project);
    const auto place = board.ref.empty() ? "" : " on " + short_ref(board.ref);
    return render_page("test_grid", board.run_id == 0 ? "Tests" + place : formatted("Tests of run {}", board.run_id),
                       data);
  });
}

}  // namespace archgrid
