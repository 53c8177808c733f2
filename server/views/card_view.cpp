#include "server/views/card_view.hpp"

#include "core/matrix/bundled.hpp"
#include "core/matrix/matrix.hpp"
#include "core/verdict/build_command.hpp"
#include "server/store/runs.hpp"

namespace archgrid {

CardAnswer card_view(Connection& connection, const CardQuestion& question, const Board& board) {
  auto answer = answer_for_card(question, board.cells);
  const auto* cell = cell_to_imitate(question, board.cells);
  if (cell == nullptr) return answer;
  const auto matrix = parse_matrix(load_matrix_text(connection, cell->run_id), "the run's matrix");
  // A bundled suite is not the reader's to build.
  if (matrix.source.starts_with(builtin_prefix)) return answer;
  answer.flags = build_command(matrix, *cell, question.gpu);
  answer.flags_cell_id = cell->id;
  return answer;
}

}  // namespace archgrid
