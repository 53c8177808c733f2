#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/api_reader.hpp"
#include "cli/output/log_text.hpp"
#include "core/model/run.hpp"

namespace archgrid {

/// A cell's state, with the attempts that it had at that moment.
struct CellAttempts {
  CellState state = CellState::queued;
  std::vector<Attempt> attempts;  // in order; the first may be the build of another cell that this one has used
};

CellAttempts read_attempts(const ApiReader& api, std::int64_t cell_id);

/// `last_activity` of the cell's newest attempt; empty if it has none.
std::string read_last_activity(const ApiReader& api, std::int64_t cell_id);

/// Reads logs that may still grow, each byte once, in bounded memory.
class LogReader {
 public:
  /// Takes whole lines of plain text.
  using LineSink = std::function<void(std::string_view)>;

  /// Passes on what is new in the attempt's log, the first time under a heading. A line without its newline waits for
  /// that, or for the attempt's end.
  void read_on(const ApiReader& api, const Attempt& attempt, const LineSink& sink);

  /// Passes on the lines that still wait.
  void finish(const LineSink& sink);

 private:
  struct Position {
    std::int64_t offset = 0;
    PlainLines lines;
  };

  std::map<std::int64_t, Position> by_attempt_;
};

}  // namespace archgrid
