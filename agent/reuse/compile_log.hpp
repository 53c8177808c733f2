#pragma once

#include "core/base/files.hpp"
#include "core/base/names.hpp"

namespace archgrid {

/// Where an object has come from.
ARCHGRID_ENUM(ObjectOrigin, reused, compiled, not_cacheable);

/// For many processes at once. `obstacle` is what has kept the compile out of the cache.
void log_compile(const fs::path& work_folder, ObjectOrigin origin, const std::string& obstacle = {});

/// Such as "objects: 40 reused, 2 compiled"; empty if there were none.
std::string summary_of_compiles(const fs::path& work_folder);

}  // namespace archgrid
