#include "server/store/carried_builds.hpp"

#include "core/base/format.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

const std::string from_siblings = R"(
    FROM cells AS own JOIN cells USING (run_id, build_key)
    WHERE own.id = ? AND cells.id != own.id AND cells.build_key IS NOT NULL AND cells.finished_at_ms IS NULL )";

const std::string open_attempts = "SELECT 1 FROM attempts WHERE cell_id = cells.id AND finished_at_ms IS NULL";

}  // namespace

std::vector<std::int64_t> waiting_siblings(Connection& connection, std::int64_t cell_id) {
  return connection.all([](const Rows& row) { return row.integer("id"); },
                        formatted("SELECT cells.id AS id {} AND cells.carried_build = '' AND NOT EXISTS ({})",
                                  from_siblings, open_attempts),
                        cell_id);
}

bool is_sibling_building(Connection& connection, std::int64_t cell_id) {
  return connection
      .integer(formatted("SELECT 1 {} AND cells.state = 'building' AND EXISTS ({} AND job = 'build')", from_siblings,
                         open_attempts),
               cell_id)
      .has_value();
}

void save_artifact(Connection& connection, std::int64_t attempt_id, const Artifact& artifact) {
  connection.execute("UPDATE attempts SET artifact = ? WHERE id = ?", encode(artifact), attempt_id);
}

void set_build_attempt(Connection& connection, std::int64_t cell_id, std::int64_t attempt_id) {
  connection.execute("UPDATE cells SET build_attempt_id = ? WHERE id = ?", attempt_id, cell_id);
}

std::optional<std::int64_t> find_build_attempt(Connection& connection, std::int64_t cell_id) {
  return connection.integer("SELECT build_attempt_id FROM cells WHERE id = ?", cell_id);
}

std::optional<Artifact> find_artifact(Connection& connection, std::int64_t cell_id) {
  return connection.first([](const Rows& row) { return decode<Artifact>(row.text("artifact")); }, R"(
      SELECT artifact FROM cells JOIN attempts ON attempts.id = build_attempt_id
      WHERE cells.id = ? AND artifact IS NOT NULL)",
                          cell_id);
}

std::set<std::string> wanted_artifacts(Connection& connection) {
  const auto names = connection.all([](const Rows& row) { return row.text("name"); }, R"(
      SELECT artifact ->> '$.archive.sha256' AS name
      FROM cells INDEXED BY cells_under_way JOIN attempts ON attempts.id = build_attempt_id
      WHERE cells.finished_at_ms IS NULL
      UNION SELECT lease FROM attempts INDEXED BY attempts_open WHERE finished_at_ms IS NULL AND job = 'build')");
  return {names.begin(), names.end()};
}

}  // namespace archgrid
