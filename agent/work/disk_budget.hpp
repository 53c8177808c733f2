#pragma once

#include <atomic>
#include <thread>
#include "agent/settings.hpp"

namespace archgrid {

/// Names the work root or the data folder if it cannot be written to, or has less room than this; else empty.
std::string disk_problem(const AgentSettings& settings, std::uintmax_t needed_bytes = 64 << 20);

/// Measures a cell's folder again and again, for as long as it exists.
class DiskWatch {
 public:
  /// `all_bytes` counts the folders of all the agent's cells. `on_excess` is called when this one grows past the limit.
  DiskWatch(const fs::path& folder, std::int64_t limit_bytes, std::atomic<std::int64_t>& all_bytes,
            std::function<void()> on_excess);

  bool has_exceeded() const { return has_exceeded_; }
  bool is_too_large_alone() const { return is_too_large_alone_; }

 private:
  std::atomic<bool> has_exceeded_ = false;
  std::atomic<bool> is_too_large_alone_ = false;
  std::jthread thread_;
};

/// Keeps the mirror with this folder of git objects from being trimmed.
Descriptor hold_mirror(const fs::path& objects);

/// Removes the folders two levels below `root` that were used longest ago and are not held, until the rest fit. Returns
/// their size.
std::int64_t trim_folders(const fs::path& root, std::int64_t limit_bytes);

}  // namespace archgrid
