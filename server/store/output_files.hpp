#pragma once

#include <mutex>
#include <set>
#include "core/base/files.hpp"
#include "core/model/outputs.hpp"

namespace archgrid {

/// The bytes of attempts' outputs, in a folder: one file for each lease. They are not in backups. Safe for many
/// threads.
class OutputFiles {
 public:
  OutputFiles(fs::path folder, std::int64_t limit_bytes) : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  /// Takes only what continues the upload, and returns its length, from which the sender goes on. Refuses with 413
  /// what it has no room for.
  std::int64_t append(const std::string& lease, std::int64_t offset, std::string_view bytes);

  /// Puts the upload on disk, and returns its files with their kinds. If they are not what was sent, they are left
  /// out, so that the result still counts.
  Outputs finish(const std::string& lease, Outputs outputs) const;

  fs::path file_of(const std::string& lease) const { return folder_ / lease; }
  void remove_all_but(const std::set<std::string>& leases) const;

 private:
  /// Empty if the upload holds these files, whose kinds it sets.
  std::string check(const std::string& lease, std::vector<OutputFile>& files) const;

  fs::path folder_;
  std::int64_t limit_bytes_;
  std::mutex mutex_;
};

}  // namespace archgrid
