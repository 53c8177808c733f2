#include "server/views/card_view.hpp"

#include <algorithm>
#include <map>

#include "core/base/format.hpp"
#include "core/matrix/bundled.hpp"
#include "core/matrix/matrix.hpp"
#include "core/verdict/build_command.hpp"
#include "server/store/runs.hpp"
#include "server/views/not_tested.hpp"

namespace archgrid {

CardAnswer answer_on_board(const CardQuestion& question, const Board& board) {
  auto answer = answer_for_card(question, board.cells);
  if (answer.findings.empty() || board.runs.size() == 1) return answer;
  std::map<std::int64_t, const GridRun*> runs;
  for (const auto& cell : board.cells) runs[cell.id] = &board.run_of(cell);
  const GridRun* newest = runs.at(answer.findings[0].cell_id);
  for (const auto& finding : answer.findings) {
    if (newest->is_before(*runs.at(finding.cell_id))) newest = runs.at(finding.cell_id);
  }
  const auto is_older = [&](std::int64_t cell_id) { return runs.at(cell_id)->source.digest != newest->source.digest; };
  if (std::ranges::none_of(answer.findings, is_older, &CardFinding::cell_id)) return answer;

  const auto failures = std::ranges::count(answer.findings, Answer::no, &CardFinding::answer);
  if (answer.answer == Answer::yes) {
    auto cells = board.cells;
    std::erase_if(cells, [&](const Cell& cell) { return cell.state() == CellState::passed && is_older(cell.id); });
    return answer_for_card(question, cells);
  }
  if (answer.answer == Answer::partly && failures > 0) {
    answer.reason =
        formatted("{} of {} combinations did not work when they were last tried.", failures, answer.findings.size());
  }
  answer.notes.emplace_back("These results are from several commits.");
  return answer;
}

CardAnswer card_view(Connection& connection, const CardQuestion& question, const Board& board) {
  auto answer = answer_on_board(question, board);
  if (answer.answer == Answer::yes) answer.not_tested = what_was_not_tested(connection, question, answer, board);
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
