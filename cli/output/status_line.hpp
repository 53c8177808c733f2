#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "core/base/waiting.hpp"

namespace archgrid {

inline constexpr std::string_view erase_line = "\r\x1b[K";

/// Whether standard error is a terminal on which a line can be redrawn.
bool can_redraw_line();

/// How long such a line may be.
std::size_t status_width();

/// "12:05".
std::string minutes_since(SteadyClock::time_point start);

/// While it lives, a terminal shows what archgrid is doing, and for how long. A pipe gets none of that, and neither
/// does work that takes less than a second.
class StatusLine {
 public:
  explicit StatusLine(std::string activity);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  void set(std::string activity);

  /// Writes to standard error, above the line, also if that is a pipe.
  void say(std::string_view text);

 private:
  void draw();
  void erase();

  std::mutex mutex_;
  std::string activity_;
  bool is_drawn_ = false;
  bool is_within_line_ = false;  // what was last said has not ended its line
  SteadyClock::time_point started_ = SteadyClock::now();
  std::jthread redrawing_;
};

/// Returns what `work` returns.
template <typename Work>
auto with_status_line(std::string activity, const Work& work) {
  StatusLine status(std::move(activity));
  return work(status);
}

}  // namespace archgrid
