#pragma once

#include <string>
#include <vector>

#include "core/starter/project_guess.hpp"
#include "core/starter/project_survey.hpp"

namespace archgrid {

/// A top-level key that the project may need. It is written as a comment, since a host may do without it.
struct OptionalKey {
  std::string line;  // such as "compiler: gcc-13"
  Guess reason;
};

/// What the project's files say about where it is built.
struct SurroundingsAdvice {
  std::vector<OptionalKey> keys;
  Strings toolkits;  // that its workflows use, the newest first
};

SurroundingsAdvice advise_surroundings(const ProjectSurvey& project);

}  // namespace archgrid
