#pragma once

#include "core/base/files.hpp"
#include "core/model/messages.hpp"

namespace archgrid {

/// A private, empty folder that is held exclusively and removed with the object. Its path follows from the build
/// alone, so it is the same on every host.
class WorkFolder {
 public:
  /// While another cell holds that path, this one gets it with a number added.
  WorkFolder(const fs::path& root, const Assignment& assignment);
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  const Descriptor& lock() const { return lock_; }
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  Descriptor lock_;
};

/// Removes this user's work folders that no process holds, as after a crash.
void remove_abandoned_work_folders(const fs::path& root);

/// The values that a build may depend on: all but `gpu` and `driver`.
Values build_values_of(Values values);

}  // namespace archgrid
