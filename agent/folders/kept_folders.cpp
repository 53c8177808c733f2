#include "agent/folders/kept_folders.hpp"

#include "core/base/digest.hpp"

namespace archgrid {

std::unique_ptr<WorkFolder> KeptFolders::make(const fs::path& work_root, std::int64_t cell_id) {
  auto folder = std::make_unique<WorkFolder>(work_root, "archgrid-kept-" + random_hex(8));
  folder->keep();
  const std::lock_guard lock(mutex_);
  by_cell_[cell_id].push_back(folder->path());
  return folder;
}

Paths KeptFolders::of_cell(std::int64_t cell_id) const {
  const std::lock_guard lock(mutex_);
  return by_cell_.contains(cell_id) ? by_cell_.at(cell_id) : Paths();
}

}  // namespace archgrid
