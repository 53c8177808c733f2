#pragma once

#include <string>

#include "core/base/strings.hpp"

namespace archgrid {

// What the names and values of a build's variables mean, in any build style.

/// nvcc reads this itself, so it reaches a build that has no setting for the target.
inline constexpr const char* append_gencode = R"(export NVCC_APPEND_FLAGS="$ARCHGRID_GENCODE")";

/// A pattern for build files that deal with CUDA.
inline constexpr const char* cuda_words = R"((?i)cuda|nvcc|\.cu\b)";

/// Such as USE_CUDA, Solver_ENABLE_GPU or FORCE_CUDA, but not USE_CUDA_GRAPHS or DISABLE_CUDA.
bool is_cuda_switch(const std::string& name);

/// Of the names, the switches for CUDA, or else those for a GPU of any make.
Strings cuda_switches_among(const Strings& names);

bool is_test_switch(const std::string& name);

/// Such as CUDA_ARCH, SOLVER_GPU_ARCHS or COMPUTE_CAPABILITY.
bool is_target_variable(const std::string& name);

bool means_on(const std::string& value);
bool means_off(const std::string& value);

/// The opposite of a value that means off, in its style: TRUE for FALSE, and 1 for 0.
std::string on_like(const std::string& off);

/// The cell's target for use within double quotes, spelled as `example` is: 70, 7.0, sm_70, compute_70 or nvcc's flags.
/// Empty if the example is none of these.
std::string target_spelled_like(const std::string& example);

/// A command whose lines are short enough to read.
std::string wrapped_command(const Strings& words);

}  // namespace archgrid
