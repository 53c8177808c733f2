#include "server/views/stored_matrix.hpp"

#include "core/base/errors.hpp"
#include "core/matrix/matrix.hpp"
#include "server/store/runs.hpp"
#include "server/views/board.hpp"

namespace archgrid {

std::vector<Values> combinations_in_file(Connection& connection, std::int64_t run_id) {
  try {
    auto combinations = parse_matrix(load_matrix_text(connection, run_id), "the run's matrix").cells;
    for (auto& values : combinations) values = combination_of(std::move(values));
    return combinations;
  } catch (const InputError&) {
    return {};
  }
}

CellNames cell_names(Connection& connection, std::int64_t run_id) {
  return {combinations_in_file(connection, run_id), find_run(connection, run_id).value().keys};
}

CellNames cell_names(Connection& connection, const Board& board) {
  return board.latest_run_id == 0 ? CellNames() : cell_names(connection, board.latest_run_id);
}

const CellNames& NamesByRun::in_run(std::int64_t run_id) {
  if (!names_.contains(run_id)) names_[run_id] = cell_names(connection_, run_id);
  return names_.at(run_id);
}

}  // namespace archgrid
