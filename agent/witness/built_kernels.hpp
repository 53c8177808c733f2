#pragma once

#include <set>

#include "agent/steps/step_runner.hpp"

namespace archgrid {

/// The symbols of the kernels in these files of a build. A file that is gone, damaged or outside the work folder has
/// none.
std::set<std::string> built_kernels(const Strings& device_files, const StepRunner& runner);

}  // namespace archgrid
