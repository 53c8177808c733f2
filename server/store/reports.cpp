#include "server/store/reports.hpp"

#include "server/store/connection.hpp"

namespace archgrid {

std::optional<StoredReport> find_stored_report(Connection& connection, const std::string& id) {
  return connection.first([](const Rows& row) { return StoredReport{row.optional_integer("run_id")}; },
                          "SELECT run_id FROM reports WHERE id = ?", id);
}

void insert_report(Connection& connection, const std::string& id, std::int64_t run_id) {
  connection.execute("INSERT INTO reports VALUES (?, ?)", id, run_id);
}

bool is_report(Connection& connection, std::int64_t run_id) {
  return connection.integer("SELECT 1 FROM reports WHERE run_id = ?", run_id).has_value();
}

void delete_run(Connection& connection, std::int64_t run_id) {
  connection.execute("DELETE FROM runs WHERE id = ?", run_id);
}

std::vector<std::int64_t> contributed_cells(Connection& connection, std::int64_t project_id, const std::string& ref) {
  return connection.all([](const Rows& row) { return row.integer("newest"); }, R"(
      SELECT max(cells.id) AS newest FROM reports CROSS JOIN runs ON runs.id = reports.run_id
      CROSS JOIN cells ON cells.run_id = runs.id
      WHERE project_id = ? AND ? IN (ref, '') AND state IN ('passed', 'failed', 'wrong-binary')
      GROUP BY combination_id, outcome ->> '$.evidence.cards[0].name', outcome ->> '$.evidence.driver', state
      ORDER BY newest DESC LIMIT 200)",
                        project_id, ref);
}

}  // namespace archgrid
