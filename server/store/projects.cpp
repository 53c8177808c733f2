#include "server/store/projects.hpp"

#include <array>

#include "server/store/connection.hpp"

namespace archgrid {
namespace {

Project read_project(const Rows& row) {
  return {row.integer("id"), row.text("repository"), row.text("name"), row.flag("is_private")};
}

}  // namespace

std::int64_t ensure_project(Connection& connection, const Project& project) {
  connection.execute("INSERT OR IGNORE INTO projects (repository, name, is_private) VALUES (?, ?, ?)",
                     project.repository, project.name, project.is_private);
  return connection
      .integer("SELECT id FROM projects WHERE repository = ? AND name = ?", project.repository, project.name)
      .value();
}

std::vector<Project> list_projects(Connection& connection) {
  return connection.all(read_project, "SELECT * FROM projects ORDER BY name, repository");
}

std::optional<Project> find_project_of(Connection& connection, Subject subject, std::int64_t id) {
  constexpr std::array parent_ids{"project_id FROM runs", "run_id FROM cells", "cell_id FROM attempts"};
  std::string project_id = "?";
  for (auto level = static_cast<std::size_t>(subject); level > 0; --level)
    project_id = formatted("SELECT {} WHERE id = ({})", parent_ids.at(level - 1), project_id);
  return connection.first(read_project, formatted("SELECT * FROM projects WHERE id = ({})", project_id), id);
}

bool has_private_project(Connection& connection) {
  return connection.integer("SELECT 1 FROM projects WHERE is_private").has_value();
}

void set_project_privacy(Connection& connection, std::int64_t id, bool is_private) {
  connection.execute("UPDATE projects SET is_private = ? WHERE id = ?", is_private, id);
}

}  // namespace archgrid
