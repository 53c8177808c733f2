#pragma once

#include "agent/reuse/cache_grant.hpp"
#include "agent/steps/step_runner.hpp"

namespace archgrid {

/// Sends CMake's compiles through ccache, in depend mode only: its other modes return stale nvcc objects.
/// Does nothing without ccache 4.7 or newer, and leaves alone a launcher that the environment names.
void cache_compiles(const CacheGrant& grant, const std::string& toolchain, StepRunner& runner);

/// CMake remembers its launcher, and tests may compile too, on any host. This one uses no cache.
void write_plain_launcher(const fs::path& work_folder);

}  // namespace archgrid
