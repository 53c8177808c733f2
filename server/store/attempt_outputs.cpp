#include "server/store/attempt_outputs.hpp"

#include "server/store/connection.hpp"

namespace archgrid {

void insert_outputs(Connection& connection, std::int64_t attempt_id, const Outputs& outputs) {
  connection.execute("INSERT INTO attempt_outputs (attempt_id, outputs, bytes) VALUES (?, ?, ?)", attempt_id,
                     encode(outputs), outputs.bytes());
}

std::optional<StoredOutputs> find_outputs(Connection& connection, std::int64_t attempt_id) {
  const auto read_outputs = [](const Rows& row) {
    return StoredOutputs{decode<Outputs>(row.text("outputs")), row.text("lease"), row.text("removal")};
  };
  return connection.first(
      read_outputs, "SELECT outputs, lease, removal FROM attempt_outputs JOIN attempts ON id = attempt_id WHERE id = ?",
      attempt_id);
}

void give_up_outputs(Connection& connection, std::int64_t before_ms, std::int64_t limit_bytes) {
  connection.execute(R"(
      UPDATE attempt_outputs SET removal = 'removed because of their age'
      WHERE removal = '' AND (SELECT finished_at_ms FROM attempts WHERE id = attempt_id) < ?)",
                     before_ms);
  connection.execute(R"(
      UPDATE attempt_outputs SET removal = 'removed to make room for newer ones' WHERE attempt_id IN (
        SELECT attempt_id FROM (SELECT attempt_id, sum(bytes) OVER (ORDER BY finished_at_ms DESC, id DESC) AS total
                                FROM attempt_outputs CROSS JOIN attempts ON id = attempt_id WHERE removal = '')
        WHERE total > ?))",
                     limit_bytes);
}

std::set<std::string> leases_with_outputs(Connection& connection) {
  const auto leases = connection.all([](const Rows& row) { return row.text("lease"); }, R"(
      SELECT lease FROM attempt_outputs CROSS JOIN attempts ON id = attempt_id WHERE removal = ''
      UNION SELECT lease FROM attempts INDEXED BY attempts_open WHERE finished_at_ms IS NULL)");
  return {leases.begin(), leases.end()};
}

}  // namespace archgrid
