#include "cli/output/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "agent/inventory/host_environment.hpp"
#include "cli/output/run_text.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"

namespace archgrid {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col : 80;
}

/// The first cell at work, or else the first that waits.
const Cell* current_cell(const Run& run) {
  const Cell* waiting = nullptr;
  for (const auto& cell : run.cells) {
    if (cell.state() == CellState::building || cell.state() == CellState::testing) return &cell;
    if (cell.state() == CellState::queued && waiting == nullptr) waiting = &cell;
  }
  return waiting;
}

}  // namespace

Progress::Progress() : is_terminal_(isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb") {}

Progress::~Progress() {
  if (is_terminal_) std::cerr << erase_line;
}

Milliseconds Progress::interval() const { return std::chrono::seconds(is_terminal_ ? 1 : 20); }

void Progress::show(const Run& run) {
  std::string lines;
  for (const auto& cell : run.cells) {
    const bool has_changed = std::exchange(shown_states_[cell.id], cell.state()) != cell.state();
    if (!has_changed || (is_terminal_ && is_under_way(cell.state()))) continue;
    lines +=
        formatted("{}: {}{}\n", cell_label(run, cell), state_text(cell), cell.host.empty() ? "" : " on " + cell.host);
  }
  if (is_terminal_) {
    std::cerr << erase_line << for_console(plain_text(lines + status_line(run)));
    return;
  }
  const Cell* cell = current_cell(run);
  if (cell != nullptr && std::exchange(shown_wait_, cell->outcome.reason) != cell->outcome.reason &&
      !cell->outcome.reason.empty()) {
    lines += formatted("{}: {}\n", cell_label(run, *cell), cell->outcome.reason);
  }
  std::cerr << for_console(plain_text(lines));
}

std::string Progress::status_line(const Run& run) const {
  const Cell* cell = current_cell(run);
  if (cell == nullptr) return {};
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(SteadyClock::now() - started_).count();
  const auto ended = std::ranges::count_if(run.cells, [](const Cell& each) { return !is_under_way(each.state()); });
  const auto doing =
      cell->outcome.reason.empty() ? name_of(cell->state()) + " " + cell_label(run, *cell) : cell->outcome.reason;
  return shortened(formatted("[{}/{} {}:{:02}] {}", ended, run.cells.size(), seconds / 60, seconds % 60, doing),
                   terminal_width() - 2);
}

}  // namespace archgrid
