#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "core/base/files.hpp"
#include "core/base/waiting.hpp"
#include "core/model/artifact.hpp"

namespace archgrid {

/// The archives of carried builds, in a folder: each under its SHA-256, and while it arrives under its lease.
/// Any of them can be built again, so they are not in backups. Safe for many threads.
class ArtifactFiles {
 public:
  ArtifactFiles(fs::path folder, std::int64_t limit_bytes) : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  /// Takes only what continues the upload, and returns its length, from which the sender goes on.
  std::int64_t append(const std::string& lease, std::int64_t offset, std::string_view bytes);

  /// Puts the upload under its digest, on disk. Refuses with 409 one that is short, and with 400 one that differs.
  void finish(const std::string& lease, const Archive& archive);

  bool has(const std::string& sha256) const;

  /// One chunk. Refuses with 404 what is gone.
  std::string read(const std::string& sha256, std::int64_t offset) const;

  void remove(const std::string& sha256);

  /// Removes what is not wanted: past that age, and then the oldest until the rest fit.
  void expire(const std::set<std::string>& wanted, Milliseconds age);

  /// Whether the last `expire` could not make room. No more are built until tests have caught up.
  bool is_full() const { return is_full_; }

 private:
  fs::path folder_;
  std::int64_t limit_bytes_;
  std::mutex mutex_;
  std::atomic<bool> is_full_ = false;
};

}  // namespace archgrid
