#include "server/store/deliveries.hpp"

#include "core/base/waiting.hpp"
#include "server/store/connection.hpp"

namespace archgrid {

void insert_delivery(Connection& connection, std::int64_t notice_id, const Address& address) {
  connection.execute("INSERT INTO deliveries (notice_id, address_sha256, recipient) VALUES (?, ?, ?)", notice_id,
                     address.sha256(), address.recipient());
}

std::optional<DueDelivery> next_due_delivery(Connection& connection) {
  const auto read_delivery = [](const Rows& row) {
    return DueDelivery{row.integer("id"), row.integer("notice_id"), row.text("address_sha256"), row.text("recipient"),
                       row.integer("failures")};
  };
  return connection.first(read_delivery, R"(
      SELECT own.* FROM deliveries AS own INDEXED BY deliveries_pending JOIN notices ON notices.id = notice_id
      WHERE state = 'pending' AND next_try_at_ms <= ? AND (kind = 'trial' OR own.id = (
        SELECT min(id) FROM deliveries WHERE state = 'pending' AND address_sha256 = own.address_sha256))
      ORDER BY failures, own.id LIMIT 1)",
                          unix_time_ms());
}

void end_delivery(Connection& connection, std::int64_t id, DeliveryState state, const std::string& problem) {
  connection.execute("UPDATE deliveries SET state = ?, problem = ? WHERE id = ?", state, problem, id);
}

void postpone_delivery(Connection& connection, std::int64_t id, const std::string& problem, std::int64_t until_ms) {
  connection.execute("UPDATE deliveries SET failures = failures + 1, problem = ?, next_try_at_ms = ? WHERE id = ?",
                     problem, until_ms, id);
}

std::vector<Delivery> list_deliveries(Connection& connection, std::int64_t notice_id, std::int64_t limit) {
  const auto read_delivery = [](const Rows& row) {
    return Delivery{row.integer("notice_id"), row.text("recipient"), from_name<DeliveryState>(row.text("state")),
                    row.text("problem")};
  };
  return connection.all(read_delivery, "SELECT * FROM deliveries WHERE ? IN (0, notice_id) ORDER BY id DESC LIMIT ?",
                        notice_id, limit);
}

std::int64_t count_pending_deliveries(Connection& connection) {
  return connection.integer("SELECT count(*) FROM deliveries WHERE state = 'pending'").value();
}

}  // namespace archgrid
