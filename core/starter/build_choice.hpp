#pragma once

#include "core/starter/project_guess.hpp"
#include "core/starter/project_survey.hpp"

namespace archgrid {

/// Of the project's builds, the one that has the CUDA code. Throws InputError if it has no build.
ProjectGuess guess_project(const ProjectSurvey& project);

}  // namespace archgrid
