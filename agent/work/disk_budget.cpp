#include "agent/work/disk_budget.hpp"

#include <algorithm>

#include "agent/inventory/host_environment.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {

DiskWatch::DiskWatch(const fs::path& folder, std::int64_t limit_bytes, const std::stop_source& exceeded)
    : thread_([folder, limit_bytes, exceeded](const std::stop_token& stop) {
        for (Milliseconds pause(1000); sleep_for(pause, stop);) {
          const auto start = SteadyClock::now();
          if (disk_usage(folder) > limit_bytes) exceeded.request_stop();
          // Measuring takes at most a twentieth of the time.
          pause =
              std::max(Milliseconds(1000), std::chrono::duration_cast<Milliseconds>(20 * (SteadyClock::now() - start)));
        }
      }) {}

std::int64_t trim_mirrors(const fs::path& repositories, std::int64_t limit_bytes) {
  auto mirrors = paths_matching(repositories, "*/*");
  std::ranges::sort(mirrors, std::greater(), [](const fs::path& mirror) { return fs::last_write_time(mirror); });
  std::int64_t kept_bytes = 0;
  for (const auto& mirror : mirrors) {
    if (const auto bytes = disk_usage(mirror); kept_bytes + bytes <= limit_bytes) {
      kept_bytes += bytes;
    } else {
      fs::remove_all(mirror);
    }
  }
  return kept_bytes;
}

}  // namespace archgrid
