#pragma once

#include <functional>
#include <stop_token>

#include "agent/inventory/host_environment.hpp"
#include "core/model/job.hpp"

namespace archgrid {

/// The name follows from the build alone, so it is the same on every host.
std::string work_folder_name(const Assignment& assignment);

/// The same for all cells of a matrix file that have one level of trust.
std::string work_folder_name_of_project(Assignment assignment);

/// For any other folder in the work root. Unlike a TemporaryFolder, it is then cleared away after a kill.
std::string random_work_folder_name();

/// Whether the path is absolute, and ends in such a name, perhaps with a number.
bool is_work_folder(const fs::path& path);

/// A private folder that is held exclusively and removed with the object, unless it is kept.
class WorkFolder {
 public:
  using Tell = std::function<void(const std::string&)>;

  /// An empty one. While another cell holds that path, this one gets it with a number added.
  WorkFolder(const fs::path& root, const std::string& name);

  /// An empty one at this very path. Waits for its turn, and tells so. Throws on `stop`.
  WorkFolder(fs::path path, const Tell& tell, const std::stop_token& stop);

  /// One that an earlier agent left, as it is.
  explicit WorkFolder(fs::path path);

  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  /// `remove_abandoned_work_folders` spares it only if its name is not that of a work folder.
  void keep() { is_kept_ = true; }

  const Descriptor& lock() const { return lock_; }
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;
  bool is_kept_ = false;
};

/// Removes this user's work folders that no process holds, as after a crash.
void remove_abandoned_work_folders(const fs::path& root, const Paths& spared = {});

}  // namespace archgrid
