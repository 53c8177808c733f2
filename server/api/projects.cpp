
#include "core/base/json.hpp"
#include "server/api/api.hpp"
#include "server/http/requested.hpp"
#include "server/views/card_view.hpp"
#include "server/views/comparison.hpp"
#include "server/views/matrix_view.hpp"
#include "server/views/test_grid_view.hpp"

namespace archgrid {

Response get_projects(Context& context, const Request& request) {
  auto projects =
      context.database.read([&](Connection& connection) { return readable_projects(connection, request.caller); });
  const auto next_offset = request.page(1000, 10'000).cut(projects);
  return json_response(dump_json({{"projects", projects}, {"next_offset", next_offset}}));
}

Response get_project_matrix(Context& context, const Request& request) {
  auto view = context.database.read([&](Connection& connection) {
    return matrix_view(connection, require_project(connection, request.id()), request.text("ref"));
  });
  view.next_offset = request.page(10'000, 10'000).cut(view.board.cells);
  return json_response(encode(view));
}

Response get_test_grid(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    return test_grid_view(connection, requested_board(connection, request), request.page(100, 1000),
                          {request.number("cell_offset"), test_grid_columns});
  });
}

Response get_comparison(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    const auto project = require_project(connection, request.id());
    const auto before = board_named(connection, request.caller, project, request.text("from"));
    return comparison_view(
        compare_boards(connection, before, board_named(connection, request.caller, project, request.text("to"))),
        request.page(100, 1000));
  });
}

Response get_card_answer(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    const auto board = requested_board(connection, request);
    const auto question = requested_question(request, request.text("card"));
    auto answer = card_view(connection, question, board);
    const auto next_offset = request.page(100, 1000).cut(answer.findings);
    Json view = answer;
    view.update({{"gpu", question.gpu.name()}, {"next_offset", next_offset}});
    return view;
  });
}

}  // namespace archgrid
