#include "core/starter/make_folders.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "core/starter/text_search.hpp"

namespace archgrid {
namespace {

/// What the workflows build with CUDA, or build and run, is known to work. The shortest Makefile needs the least.
auto merit_of(const MakeFolder& folder) {
  return std::tuple(folder_of(folder.file) == ".", folder.job != nullptr && folder.job->uses_cuda,
                    folder.program != nullptr, folder.make != nullptr, !is_side_material(folder.file),
                    -static_cast<std::int64_t>(folder.size));
}

MakeFolder with_workflow_use(const ProjectSurvey& project, const std::string& file) {
  const auto folder = folder_of(file);
  MakeFolder best{.file = file, .size = project.tree.code(file).size()};
  for (const auto& job : project.jobs) {
    MakeFolder use{.file = file, .size = best.size, .job = &job};
    for (const auto& command : job.commands) {
      if (use.program != nullptr) break;
      const auto named_folder = first_capture(command.text, R"(\s-C\s*(\S+))");
      if (path_within(command.folder, named_folder) != folder) continue;
      if (command.runs("make") && !text_has(command.text, "clean")) use.make = &command;
      if (use.make != nullptr && command.text.starts_with("./")) use.program = &command;
    }
    if (use.make != nullptr && merit_of(use) > merit_of(best)) best = use;
  }
  return best;
}

}  // namespace

std::vector<MakeFolder> make_folders(const ProjectSurvey& project) {
  constexpr std::size_t max_makefiles = 500;
  std::vector<MakeFolder> folders;
  for (const auto& file : project.tree.find("(^|/)(GNUmakefile|[mM]akefile)$")) {
    if (folders.size() == max_makefiles) break;
    const auto beside = [&](const char* name) { return project.tree.has(path_within(folder_of(file), name)); };
    const bool is_generated = beside("CMakeCache.txt") || beside("config.status") || beside("Makefile.in");
    if (!is_generated) folders.push_back(with_workflow_use(project, file));
  }
  std::ranges::stable_sort(folders, std::greater(), merit_of);
  return folders;
}

}  // namespace archgrid
