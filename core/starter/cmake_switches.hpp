#pragma once

#include "core/starter/cmake_project.hpp"

namespace archgrid {

// Arguments such as -DUSE_CUDA=ON or -DBACKEND=cuda, the likeliest first.

/// Those of the project's own variables.
Strings own_cuda_switches(const ProjectSurvey& project, const CMakeProject& cmake);

/// Those that the workflows pass, also through pip. They may belong to a library that the project includes.
Strings workflow_cuda_switches(const ProjectSurvey& project);

}  // namespace archgrid
