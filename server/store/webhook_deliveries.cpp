#include "server/store/webhook_deliveries.hpp"

#include "core/base/waiting.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

bool note_delivery(Connection& connection, const std::string& id, const std::string& body_sha256) {
  const auto now = unix_time_ms();
  connection.execute("DELETE FROM github_deliveries WHERE at_ms < ?",
                     now - Milliseconds(std::chrono::days(30)).count());
  return connection.execute("INSERT OR IGNORE INTO github_deliveries VALUES (?, ?, ?)", id, body_sha256, now) > 0;
}

}  // namespace archgrid
