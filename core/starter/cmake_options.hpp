#pragma once

#include "core/starter/cmake_project.hpp"
#include "core/starter/project_guess.hpp"

namespace archgrid {

/// What turns CUDA on in a CMake project, and gives it the cell's target.
BuildArguments cmake_cuda_arguments(const ProjectSurvey& project, const CMakeProject& cmake);

}  // namespace archgrid
