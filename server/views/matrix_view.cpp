#include "server/views/matrix_view.hpp"

#include "core/base/json.hpp"
#include "core/display/cell_look.hpp"
#include "core/verdict/verdict.hpp"
#include "server/store/cells.hpp"
#include "server/store/reports.hpp"

namespace archgrid {

BOOST_DESCRIBE_STRUCT(Board, (), (project, ref, refs, local, keys, guilty_axes, contributed))
BOOST_DESCRIBE_STRUCT(MatrixView, (), (summary, sentence, next_offset))

void to_json(Json& json, const MatrixView& value) {
  const auto& board = value.board;
  write_fields(json, board);
  write_fields(json, value);
  auto& entries = json["entries"] = Json::array();
  for (const auto& cell : board.cells) {
    auto& entry = entries.emplace_back();
    entry["cell"] = cell;
    entry["newer"] = board.newer.contains(cell.id) ? Json(board.newer.at(cell.id)) : Json();
  }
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
