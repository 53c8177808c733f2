#pragma once

#include "core/starter/project_guess.hpp"
#include "core/starter/project_survey.hpp"

namespace archgrid {

struct ConfigureArguments : BuildArguments {
  bool knows_cuda = false;
  bool has_target = false;
};

/// What turns CUDA on in a configure script, by its help or else by its source.
ConfigureArguments configure_cuda_arguments(const ProjectSurvey& project);

}  // namespace archgrid
