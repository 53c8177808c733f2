#include "server/scheduling/status_queue.hpp"

#include "core/base/format.hpp"
#include "core/model/run.hpp"
#include "server/store/commit_statuses.hpp"
#include "server/store/projects.hpp"
#include "server/store/runs.hpp"

namespace archgrid {
namespace {

/// A part of a matrix must not pass for the whole, nor one file for another of the same name.
std::string context_of(Connection& connection, const Run& run) {
  auto parts = run.selection.only;
  if (!run.selection.arch.empty()) parts.push_back("native=" + run.selection.arch);
  if (!run.selection.subset.empty()) parts.push_back(run.selection.subset);
  std::ranges::sort(parts);
  if (projects_named(connection, run.project.repository, run.project.name).front().id != run.project.id)
    parts.insert(parts.begin(), run.project.matrix_path);
  return shortened(formatted("archgrid/{}{}", run.project.name, parts.empty() ? "" : " (" + join(parts, ", ") + ")"),
                   250);
}

}  // namespace

void queue_commit_status(const GithubSettings& github, Connection& connection, std::int64_t run_id,
                         const GithubJob& job) {
  if (github.token_file.empty()) return;
  const auto run = find_run(connection, run_id).value();
  const auto& repository = run.project.repository;
  if (github.name_of_repository(repository).empty() ||
      std::ranges::count(github.rules, repository, &RepositoryRule::repository) == 0)
    return;
  insert_commit_status(connection, {.run_id = run_id,
                                    .repository = repository,
                                    .head_commit = job.head_commit.empty() ? run.source.digest : job.head_commit,
                                    .context = context_of(connection, run),
                                    .is_routine = job.is_routine});
}

}  // namespace archgrid
