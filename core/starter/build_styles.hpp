#pragma once

#include <optional>

#include "core/starter/cmake_project.hpp"
#include "core/starter/project_guess.hpp"
#include "core/starter/project_survey.hpp"

namespace archgrid {

// Each has a file of its own. An empty result means that the project has no build of that style.

ProjectGuess guess_cmake(const ProjectSurvey& project, const CMakeProject& cmake);
std::optional<ProjectGuess> guess_make(const ProjectSurvey& project);
std::optional<ProjectGuess> guess_autotools(const ProjectSurvey& project);
std::optional<ProjectGuess> guess_python(const ProjectSurvey& project, const std::optional<CMakeProject>& cmake);

}  // namespace archgrid
