#pragma once

#include "agent/reuse/cache_grant.hpp"
#include "agent/steps/step_runner.hpp"

namespace archgrid {

/// The launcher starts it, so a sandbox must show it.
fs::path own_program();

/// Sends CMake's compiles, and those that the project hands to `ccache`, to compile_through_cache.
/// Does nothing without ccache 4.7 or newer, and leaves alone a launcher that the environment names.
void cache_compiles(const CacheGrant& grant, const std::string& toolchain, StepRunner& runner);

/// CMake remembers its launcher, and tests may compile too, on any host. These use no cache.
void write_plain_launchers(const fs::path& work_folder);

}  // namespace archgrid
