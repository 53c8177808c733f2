#include "server/store/statistics.hpp"

#include "core/base/waiting.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

Statistics load_statistics(Connection& connection) {
  const auto count = [&](const std::string& sql) {
    Counts counts;
    for (auto rows = connection.query(sql); rows.next();) counts[rows.text("name")] = rows.integer("count");
    return counts;
  };
  const auto now = unix_time_ms();
  const auto oldest = connection.integer(
      "SELECT created_at_ms FROM runs WHERE id = (SELECT min(run_id) FROM cells WHERE state = 'queued')");
  return {count("SELECT state AS name, count(*) AS count FROM cells WHERE finished_at_ms IS NULL GROUP BY state"),
          count("SELECT verdict AS name, count(*) AS count FROM runs WHERE verdict IS NOT NULL GROUP BY verdict"),
          now - oldest.value_or(now),
          connection.integer("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").value()};
}

}  // namespace archgrid
