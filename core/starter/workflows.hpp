#pragma once

#include <string>
#include <vector>

#include "core/starter/project_tree.hpp"

namespace archgrid {

/// One command of a workflow's step, or of a script that the step calls. It is evidence, and is never run.
struct WorkflowCommand {
  std::string file;
  std::string folder;  // where it runs
  std::string text;

  /// `program` is a pattern for its name.
  bool runs(const std::string& program) const;

  /// With its file, for a list of candidates.
  std::string cited() const;
};

struct WorkflowJob {
  std::string file;
  bool uses_cuda = false;
  std::vector<WorkflowCommand> commands;
  Strings images;
  Strings toolkits;   // such as "12.8"
  Strings compilers;  // such as "gcc-13"
};

/// The Linux jobs of the project's GitHub workflows, without those of unreadable files. Those that use CUDA come
/// first, and among them the everyday ones.
std::vector<WorkflowJob> read_workflows(const ProjectTree& tree);

/// The commands of jobs with CUDA that run a program.
std::vector<WorkflowCommand> cuda_commands(const std::vector<WorkflowJob>& jobs, const std::string& program);

Strings citations_of(const std::vector<WorkflowCommand>& commands);

}  // namespace archgrid
