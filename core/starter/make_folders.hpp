#pragma once

#include <string>
#include <vector>

#include "core/starter/project_survey.hpp"

namespace archgrid {

/// A Makefile, and what the workflows do in its folder.
struct MakeFolder {
  std::string file;
  std::size_t size = 0;
  const WorkflowJob* job = nullptr;
  const WorkflowCommand* make = nullptr;
  const WorkflowCommand* program = nullptr;  // which that job then runs
};

/// The Makefiles that no other tool generated, the best to build first. They point into `project`.
std::vector<MakeFolder> make_folders(const ProjectSurvey& project);

}  // namespace archgrid
