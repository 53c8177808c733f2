#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/display/cell_names.hpp"

namespace archgrid {

class Connection;
struct Board;

/// All the combinations in the matrix file of a run, also those that the run left out. None if an older release stored
/// a file that this one refuses.
std::vector<Values> combinations_in_file(Connection& connection, std::int64_t run_id);

/// A cell has the same name whichever part of its file was run.
CellNames cell_names(Connection& connection, std::int64_t run_id);
CellNames cell_names(Connection& connection, const Board& board);

/// For a list with the cells of many runs. It reads each run's file once.
class NamesByRun {
 public:
  explicit NamesByRun(Connection& connection) : connection_(connection) {}

  const CellNames& in_run(std::int64_t run_id);

 private:
  Connection& connection_;
  std::map<std::int64_t, CellNames> names_;
};

}  // namespace archgrid
