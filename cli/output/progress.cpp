#include "cli/output/progress.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string_view>
#include <utility>

#include "cli/output/log_text.hpp"
#include "cli/output/run_text.hpp"
#include "cli/output/status_line.hpp"
#include "client/api_client.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {
namespace {

constexpr std::chrono::seconds longest_silence(10);

bool is_at_work(CellState state) { return state == CellState::building || state == CellState::testing; }

/// The first cell at work, or else the first that waits.
const Cell* current_cell(const Run& run) {
  const Cell* waiting = nullptr;
  for (const auto& cell : run.cells) {
    if (is_at_work(cell.state())) return &cell;
    if (cell.state() == CellState::queued && waiting == nullptr) waiting = &cell;
  }
  return waiting;
}

}  // namespace

Progress::Progress(ApiReader api, LogDetail detail)
    : api_(std::move(api)), detail_(detail), is_terminal_(can_redraw_line()) {}

Progress::~Progress() { print(""); }

Milliseconds Progress::interval() const {
  constexpr Milliseconds shortest(500);
  if (detail_ == LogDetail::every_line) return shortest;
  if (is_terminal_) return std::chrono::seconds(1);
  Milliseconds wait = std::chrono::seconds(20);
  for (const auto& [id, shown] : shown_cells_) {
    const auto until_due = std::chrono::ceil<Milliseconds>(shown.last_line_at + longest_silence - SteadyClock::now());
    if (is_at_work(shown.state)) wait = std::min(wait, until_due);
  }
  return std::max(wait, shortest);
}

void Progress::show(const Run& run) {
  for (const auto& cell : run.cells) show_cell(run, cell);
  if (is_terminal_) {
    print(status_line(run));
  } else {
    show_wait(run);
  }
}

void Progress::show_cell(const Run& run, const Cell& cell) {
  const auto now = SteadyClock::now();
  auto& shown = shown_cells_[cell.id];
  const bool has_changed = shown.state != cell.state();
  if (has_changed) shown = {cell.state(), now, now};
  if (detail_ == LogDetail::every_line && (has_changed || is_at_work(cell.state()))) stream_log(run, cell);
  if (is_terminal_ && is_under_way(cell.state())) return;
  if (has_changed) {
    print(
        formatted("{}: {}{}\n", cell_label(run, cell), state_text(cell), cell.host.empty() ? "" : " on " + cell.host));
  } else if (is_at_work(cell.state()) && now - shown.last_line_at >= longest_silence) {
    shown.last_line_at = now;
    const auto activity = shortened(activity_of(cell), 200);
    print(formatted("{}: still {} after {}{}\n", cell_label(run, cell), name_of(cell.state()),
                    minutes_since(shown.state_since), activity.empty() ? "" : ": " + activity));
  }
}

/// A build that cells share is shown once.
void Progress::stream_log(const Run& run, const Cell& cell) {
  const auto print_lines = [&](std::string_view lines) {
    print(with_prefix(formatted("[{}] ", cell_label(run, cell)), lines));
    shown_cells_[cell.id].last_line_at = SteadyClock::now();
  };
  try {
    for (const auto& attempt : read_attempts(api_, cell.id).attempts) {
      if (attempt.cell_id == cell.id) logs_.read_on(api_, attempt, print_lines);
    }
  } catch (const ApiRefusal& refusal) {
    // The server may have lost the run, which its follower finds out next.
    if (refusal.status() != 404) throw;
  }
}

void Progress::show_wait(const Run& run) {
  const Cell* cell = current_cell(run);
  if (cell == nullptr) return;
  const auto& reason = cell->outcome.reason;
  if (std::exchange(shown_wait_, reason) != reason && !reason.empty())
    print(formatted("{}: {}\n", cell_label(run, *cell), reason));
}

/// It takes the place of the status line.
void Progress::print(const std::string& text) const {
  std::cerr << std::string(is_terminal_ ? erase_line : "") + for_console(plain_text(text));
}

std::string Progress::activity_of(const Cell& cell) const {
  if (!cell.outcome.reason.empty()) return cell.outcome.reason;
  try {
    return read_last_activity(api_, cell.id);
  } catch (const ApiRefusal&) {
    return {};  // a run is worth following without it
  }
}

std::string Progress::status_line(const Run& run) const {
  const Cell* cell = current_cell(run);
  if (cell == nullptr) return {};
  const auto ended = std::ranges::count_if(run.cells, [](const Cell& each) { return !is_under_way(each.state()); });
  const auto width = status_width();
  auto doing = cell->outcome.reason;
  if (doing.empty()) {
    const auto activity = is_at_work(cell->state()) ? activity_of(*cell) : "";
    const auto label = cell_label(run, *cell);
    doing = formatted("{} {}", name_of(cell->state()),
                      activity.empty() ? label : shortened(label, width / 2) + ": " + activity);
  }
  return shortened(formatted("[{}/{} {}] {}", ended, run.cells.size(), minutes_since(started_), doing), width);
}

}  // namespace archgrid
