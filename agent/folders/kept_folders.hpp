#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "agent/folders/work_folder.hpp"
#include "agent/inventory/host_environment.hpp"
#include "core/base/files.hpp"

namespace archgrid {

/// The work folders that `--keep` leaves behind. Safe for many threads.
class KeptFolders {
 public:
  /// A new folder that outlasts its object. Builds record absolute paths, so it has its last name from the start. No
  /// other cell takes that name, and no clean-up knows it, even after a kill.
  std::unique_ptr<WorkFolder> make(const fs::path& work_root, std::int64_t cell_id);

  /// One for each time that the cell was taken.
  Paths of_cell(std::int64_t cell_id) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::int64_t, Paths> by_cell_;
};

}  // namespace archgrid
