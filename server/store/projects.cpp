#include "server/store/projects.hpp"

#include "core/base/format.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

Project read_project(const Rows& row) {
  return {row.integer("id"), row.text("repository"), row.text("name"), row.flag("is_private"), row.text("matrix_path")};
}

}  // namespace

std::int64_t ensure_project(Connection& connection, const Project& project) {
  const auto id = connection.integer(
      "UPDATE projects SET matrix_path = ?3 WHERE repository = ?1 AND name = ?2 AND matrix_path IN (?3, '') RETURNING "
      "id",
      project.repository, project.name, project.matrix_path);
  if (id) return *id;
  return connection.insert(R"(
      INSERT INTO projects (repository, name, matrix_path, is_private)
      VALUES (?1, ?2, ?3, ?4 OR EXISTS (SELECT 1 FROM projects WHERE repository = ?1 AND name = ?2 AND is_private)))",
                           project.repository, project.name, project.matrix_path, project.is_private);
}

std::vector<Project> projects_named(Connection& connection, const std::string& repository, const std::string& name) {
  return connection.all(read_project, "SELECT * FROM projects WHERE repository = ? AND name = ? ORDER BY id",
                        repository, name);
}

std::vector<Project> list_projects(Connection& connection) {
  return connection.all(read_project, "SELECT * FROM projects ORDER BY name, repository, id");
}

std::optional<Project> find_project_of(Connection& connection, Subject subject, std::int64_t id) {
  constexpr std::array parent_ids{"project_id FROM runs", "run_id FROM cells", "cell_id FROM attempts"};
  std::string project_id = "?";
  for (auto level = static_cast<std::size_t>(subject); level > 0; --level)
    project_id = formatted("SELECT {} WHERE id = ({})", parent_ids.at(level - 1), project_id);
  return connection.first(read_project, formatted("SELECT * FROM projects WHERE id = ({})", project_id), id);
}

std::int64_t project_revision(Connection& connection, std::int64_t id) {
  return connection.integer("SELECT revision FROM projects WHERE id = ?", id).value();
}

bool has_private_project(Connection& connection) {
  return connection.integer("SELECT 1 FROM projects WHERE is_private").has_value();
}

void set_project_privacy(Connection& connection, std::int64_t id, bool is_private) {
  connection.execute("UPDATE projects SET is_private = ? WHERE id = ?", is_private, id);
}

}  // namespace archgrid
