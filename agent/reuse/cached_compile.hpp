#pragma once

#include "core/base/json_fwd.hpp"
#include "process/process.hpp"

namespace archgrid {

/// What the compiles of one build need to know of their cache.
struct ObjectCache {
  std::string ccache;
  std::string folder;
  std::int64_t limit_bytes = 0;
  std::string toolchain;  // a digest
  std::string work_folder;
  bool only_writes = false;
  std::int64_t slot_count = 0;  // see take_compile_slot
  std::int64_t started_at_ms = 0;
};
ARCHGRID_DECLARE_JSON(ObjectCache);

/// Makes the object through ccache, and returns the compiler's warnings. Nothing if the compile fails, or is not one
/// that is safe to cache: the caller must then run it as it is.
std::optional<std::string> compile_through_cache(const ObjectCache& cache, const Strings& argv,
                                                 const Environment& environment);

}  // namespace archgrid
