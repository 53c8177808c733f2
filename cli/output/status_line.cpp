#include "cli/output/status_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>
#include <utility>

#include "agent/inventory/host_environment.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/terminal_text.hpp"
#include "core/model/values.hpp"

namespace archgrid {

bool can_redraw_line() { return isatty(STDERR_FILENO) != 0 && environment_value("TERM") != "dumb"; }

std::size_t status_width() {
  winsize size{};
  return (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col : 80) - 2;
}

std::string minutes_since(SteadyClock::time_point start) {
  const auto whole_seconds = std::chrono::duration_cast<std::chrono::seconds>(SteadyClock::now() - start).count();
  return formatted("{}:{:02}", whole_seconds / 60, whole_seconds % 60);
}

StatusLine::StatusLine(std::string activity) : activity_(std::move(activity)) {
  if (!can_redraw_line()) return;
  redrawing_ = std::jthread([this](const std::stop_token& stop) {
    while (sleep_for(std::chrono::seconds(1), stop)) draw();
  });
}

StatusLine::~StatusLine() {
  redrawing_ = {};
  erase();
}

void StatusLine::set(std::string activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = std::move(activity);
}

void StatusLine::say(std::string_view text) {
  if (text.empty()) return;
  const std::scoped_lock lock(mutex_);
  erase();
  std::cerr << text;
  is_within_line_ = !text.ends_with('\n');
}

void StatusLine::draw() {
  const std::scoped_lock lock(mutex_);
  if (is_within_line_) return;
  const auto line = formatted("[{}] {}", minutes_since(started_), on_one_line(plain_text(activity_)));
  std::cerr << std::string(erase_line) + for_console(shortened(line, status_width()));
  is_drawn_ = true;
}

void StatusLine::erase() {
  if (std::exchange(is_drawn_, false)) std::cerr << erase_line;
}

}  // namespace archgrid
