#include "agent/folders/disk_budget.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>

#include "agent/inventory/host_environment.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

/// False if another holds it in a way that excludes this one.
bool try_to_lock(const Descriptor& folder, int kind) { return !folder || flock(folder.number(), kind | LOCK_NB) == 0; }

Descriptor open_folder(const fs::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// Zero if it works, or if the trial says nothing: the folder is yet to be made, or takes no file without a name.
int error_of_writing_in(const fs::path& folder) {
  const Descriptor file(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  return !file && (errno == EROFS || errno == EIO || errno == EACCES) ? errno : 0;
}

}  // namespace

std::string disk_problem(const AgentSettings& settings, std::uintmax_t needed_bytes) {
  for (const auto& folder : {settings.work_root, settings.data}) {
    if (const int error = error_of_writing_in(folder); error != 0)
      return formatted("{} cannot be written to: {}", folder.string(), std::strerror(error));
    std::error_code unknown;
    const auto space = fs::space(folder, unknown);
    // Some file systems tell no size.
    if (!unknown && space.capacity > 0 && space.available < needed_bytes)
      return formatted("the disk of {} is full", folder.string());
  }
  return {};
}

DiskWatch::DiskWatch(const fs::path& folder, std::int64_t limit_bytes, std::atomic<std::int64_t>& all_bytes,
                     std::function<void()> on_excess)
    : thread_([this, folder, limit_bytes, &all_bytes, on_excess = std::move(on_excess)](const std::stop_token& stop) {
        std::int64_t own_bytes = 0;
        for (Milliseconds pause(1000); sleep_for(pause, stop);) {
          const auto start = SteadyClock::now();
          const auto before = std::exchange(own_bytes, disk_usage(folder));
          if ((all_bytes += own_bytes - before) > limit_bytes && own_bytes > before) {
            excess_ = own_bytes > limit_bytes ? DiskExcess::alone : DiskExcess::with_others;
            on_excess();
          }
          // Measuring takes at most a twentieth of the time.
          pause =
              std::max(Milliseconds(1000), std::chrono::duration_cast<Milliseconds>(20 * (SteadyClock::now() - start)));
        }
        all_bytes -= own_bytes;
      }) {}

Descriptor hold_mirror(const fs::path& objects) {
  auto folder = open_folder(objects);
  try_to_lock(folder, LOCK_SH);
  return folder;
}

std::int64_t trim_folders(const fs::path& root, std::int64_t limit_bytes) {
  auto folders = paths_matching(root, "*/*");
  std::ranges::sort(folders, std::greater(), [](const fs::path& folder) { return fs::last_write_time(folder); });
  std::int64_t kept_bytes = 0;
  for (const auto& folder : folders) {
    const auto bytes = disk_usage(folder);
    if (kept_bytes + bytes <= limit_bytes || !try_to_lock(open_folder(folder / "objects"), LOCK_EX)) {
      kept_bytes += bytes;
    } else {
      remove_folder(folder);
    }
  }
  return kept_bytes;
}

}  // namespace archgrid
