#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "cli/cell_log.hpp"
#include "core/base/waiting.hpp"
#include "core/model/run.hpp"

namespace archgrid {

/// How much of the cells' logs is shown while they work.
enum class LogDetail : std::uint8_t { last_line, every_line };

/// Shows a run's progress on standard error. A pipe gets a line for each change, and a sign of life from each cell that
/// has been at work for a while without one. A terminal gets a line for each cell that ends, above a status line that
/// is redrawn.
class Progress {
 public:
  Progress(ApiReader api, LogDetail detail);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(const Run& run);

  /// How long the display may go without `show`.
  Milliseconds interval() const;

 private:
  struct ShownCell {
    CellState state = CellState::queued;
    SteadyClock::time_point state_since;
    SteadyClock::time_point last_line_at;
  };

  void show_cell(const Run& run, const Cell& cell);
  void stream_log(const Run& run, const Cell& cell);
  void show_wait(const Run& run);
  void print(const std::string& text) const;
  std::string activity_of(const Cell& cell) const;
  std::string status_line(const Run& run) const;

  ApiReader api_;
  LogDetail detail_;
  bool is_terminal_;
  SteadyClock::time_point started_ = SteadyClock::now();
  std::map<std::int64_t, ShownCell> shown_cells_;
  std::string shown_wait_;
  LogReader logs_;
};

}  // namespace archgrid
