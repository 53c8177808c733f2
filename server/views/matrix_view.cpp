#include "server/views/matrix_view.hpp"

#include "core/base/long_json.hpp"
#include "core/display/cell_look.hpp"
#include "core/verdict/verdict.hpp"
#include "server/store/cells.hpp"
#include "server/store/reports.hpp"

namespace archgrid {

BOOST_DESCRIBE_STRUCT(Board, (), (project, ref, refs, local, keys, guilty_axes, contributed))
BOOST_DESCRIBE_STRUCT(MatrixView, (), (summary, sentence, next_offset))

std::string encode(const MatrixView& view) {
  const auto& board = view.board;
  Json object;
  write_fields(object, board);
  write_fields(object, view);
  object["digest"] = board.latest_run_id == 0 ? "" : board.source().digest;
  const auto entry = [&](std::size_t index) {
    const auto& cell = board.cells[index];
    return Json{{"cell", cell},
                {"digest", board.run_of(cell).source.digest},
                {"is_behind", board.is_behind(cell)},
                {"newer", board.newer.contains(cell.id) ? Json(board.newer.at(cell.id)) : Json()}};
  };
  return dump_json_by_item(std::move(object), {{"entries", LongList{board.cells.size(), entry}}});
}

MatrixView matrix_view(Connection& connection, const Project& project, const std::string& ref) {
  MatrixView view{board_of_ref(connection, project, ref)};
  auto& board = view.board;
  const bool is_default = board.refs.empty() || board.refs.front() == board.ref;
  for (const auto id : contributed_cells(connection, project.id, is_default ? "" : board.ref))
    board.contributed.push_back(find_cell(connection, id).value());
  if (!board.cells.empty()) view.summary = summarise_cells(board.cells).text();
  view.sentence = state_sentence(board.cells);
  return view;
}

}  // namespace archgrid
