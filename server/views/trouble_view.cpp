#include "server/views/trouble_view.hpp"

#include "server/store/notices.hpp"
#include "server/store/projects.hpp"

namespace archgrid {
namespace {

/// No run may have made its project yet, so that is taken to be as private as any of its repository, or as a new one.
Project project_behind(const Notice& notice, const std::vector<Project>& projects, const ServerSettings& settings) {
  Project unknown{.repository = notice.subject.repository, .is_private = settings.private_projects};
  std::optional<Project> own;
  for (const auto& project : projects) {
    if (is_about(notice, project) && (!own || project.is_private)) own = project;
    if (project.repository == unknown.repository && project.is_private) unknown.is_private = true;
  }
  return own.value_or(unknown);
}

}  // namespace

bool is_about(const Notice& notice, const Project& project) {
  const auto& subject = notice.subject;
  if (subject.project_id) return subject.project_id == project.id;
  return subject.repository == project.repository && subject.matrix_path == project.matrix_path;
}

std::vector<Notice> visible_troubles(Connection& connection, const ServerSettings& settings, const Caller& caller) {
  std::vector<Notice> visible;
  auto troubles = open_troubles(connection);
  const auto projects = troubles.empty() ? std::vector<Project>() : list_projects(connection);
  for (auto& [key, notice] : troubles) {
    const bool may_see = notice.subject.host.empty() ? caller.may_read(project_behind(notice, projects, settings))
                                                     : may_see_fleet(connection, settings, caller);
    if (may_see) visible.push_back(std::move(notice));
  }
  std::ranges::sort(visible, std::greater(), &Notice::id);
  return visible;
}

bool is_stale(Connection& connection, const Board& board) {
  if (board.run_id != 0 || board.local) return false;
  return std::ranges::any_of(open_troubles(connection), [&](const auto& entry) {
    const auto& notice = entry.second;
    const bool is_of_branch = notice.kind == NoticeKind::bad_matrix && notice.subject.ref == board.ref;
    return (is_of_branch || (notice.kind == NoticeKind::not_started && !board.ref.starts_with("refs/tags/"))) &&
           is_about(notice, board.project);
  });
}

}  // namespace archgrid
