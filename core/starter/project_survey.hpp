#pragma once

#include <string>
#include <vector>

#include "core/starter/project_tree.hpp"
#include "core/starter/workflows.hpp"

namespace archgrid {

/// All that the rules may look at.
struct ProjectSurvey {
  explicit ProjectSurvey(const fs::path& folder) : tree(folder), jobs(read_workflows(tree)) {}

  ProjectTree tree;
  std::vector<WorkflowJob> jobs;
  std::string configure_help;  // what `./configure --help` printed, if the caller ran it
};

}  // namespace archgrid
