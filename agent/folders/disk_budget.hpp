#pragma once

#include <atomic>
#include <thread>

#include "agent/base/settings.hpp"

namespace archgrid {

/// Names the work root or the data folder if it cannot be written to, or has less room than this; else empty.
std::string disk_problem(const AgentSettings& settings, std::uintmax_t needed_bytes = 64 << 20);

/// Whether a cell's folder has outgrown the owner's limit.
enum class DiskExcess : std::uint8_t { none, with_others, alone };

/// Measures a cell's folder again and again, for as long as it exists.
class DiskWatch {
 public:
  /// `all_bytes` counts the folders of all the agent's cells. `on_excess` is called when this one grows past the limit.
  DiskWatch(const fs::path& folder, std::int64_t limit_bytes, std::atomic<std::int64_t>& all_bytes,
            std::function<void()> on_excess);

  DiskExcess excess() const { return excess_; }

 private:
  std::atomic<DiskExcess> excess_ = DiskExcess::none;
  std::jthread thread_;
};

/// Keeps the mirror with this folder of git objects from being trimmed.
Descriptor hold_mirror(const fs::path& objects);

/// Removes the folders two levels below `root` that were used longest ago and are not held, until the rest fit. Returns
/// their size.
std::int64_t trim_folders(const fs::path& root, std::int64_t limit_bytes);

}  // namespace archgrid
