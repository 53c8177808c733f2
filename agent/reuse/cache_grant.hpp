#pragma once

#include "agent/base/settings.hpp"
#include "agent/inventory/host_environment.hpp"
#include "core/model/job.hpp"

namespace archgrid {

/// What a build may use of its host's cache.
struct CacheGrant {
  fs::path builds;   // holds a folder for each build that is kept
  fs::path objects;  // ccache's folder for this project
  std::int64_t limit_bytes = 0;
  Source source;
  bool only_writes = false;
  std::string ccache;  // empty if the steps can reach none that will do

  bool caches_objects() const { return !ccache.empty(); }
};

/// Nothing for forks, which could poison each other's builds, and under a wrapper, whose tools the agent cannot see.
/// `room_bytes` is what the owner's disk limit leaves for the cache, if there is a limit.
std::optional<CacheGrant> grant_cache(const AgentSettings& settings, const Assignment& assignment,
                                      std::optional<std::int64_t> room_bytes);

/// Cells that work side by side hold this while they trim the cache, or copy a build into it or out of it.
Descriptor lock_cache(const fs::path& cache_folder);

/// Changes when the toolkit, the host compiler, the system's libraries or one of the files do.
std::string toolchain_digest(const Toolkit* toolkit, const std::string& host_compiler, const Paths& files);

}  // namespace archgrid
