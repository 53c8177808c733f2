#pragma once

#include "agent/reuse/cache_grant.hpp"
#include "agent/steps/step_runner.hpp"

namespace archgrid {

/// The launcher starts it, so a sandbox must show it.
fs::path own_program();

/// The same runner, whose steps send every compile of nvcc, GCC or Clang to compile_through_cache.
/// With `shares_cores`, they take turns at the cores with the project's other builds.
StepRunner with_object_cache(StepRunner runner, const CacheGrant& grant, const std::string& toolchain,
                             bool shares_cores);

/// Tells the log what has become of those compiles.
void note_compiles(const StepRunner& runner);

/// CMake remembers the launchers that a build of 0.2 had, and the tests of its bundle may compile. These use no cache.
void write_plain_launchers(const fs::path& work_folder);

}  // namespace archgrid
