#pragma once

#include <thread>

#include "core/base/files.hpp"

namespace archgrid {

/// Measures a folder again and again, for as long as it exists, and requests `exceeded` once that is too large.
class DiskWatch {
 public:
  DiskWatch(const fs::path& folder, std::int64_t limit_bytes, const std::stop_source& exceeded);

 private:
  std::jthread thread_;
};

/// Removes the mirrors below `repositories`/TRUST/ that were used longest ago, until the rest fit. Returns their size.
std::int64_t trim_mirrors(const fs::path& repositories, std::int64_t limit_bytes);

}  // namespace archgrid
