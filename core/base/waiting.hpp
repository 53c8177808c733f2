#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <stop_token>
#include <string>

namespace archgrid {

using Milliseconds = std::chrono::milliseconds;
using SteadyClock = std::chrono::steady_clock;

/// False if `stop` cut the sleep short.
inline bool sleep_for(Milliseconds duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

/// "2026-01-31 09:05Z", or in another of strftime's forms.
inline std::string utc_text(std::int64_t time_ms, const char* form = "%F %RZ") {
  const std::time_t seconds = time_ms / 1000;
  std::tm utc{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), form, gmtime_r(&seconds, &utc))};
}

inline std::int64_t unix_time_ms() {
  return std::chrono::duration_cast<Milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace archgrid
