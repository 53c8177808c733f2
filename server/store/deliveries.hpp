#pragma once

#include "core/model/notice.hpp"
#include "server/base/notify_settings.hpp"

namespace archgrid {

class Connection;

struct DueDelivery {
  std::int64_t id = 0;
  std::int64_t notice_id = 0;
  std::string address_sha256;
  std::string recipient;
  std::int64_t failures = 0;
};

void insert_delivery(Connection& connection, std::int64_t notice_id, const Address& address);

/// An address gets its notices in order, so one that waits for another try holds back the rest. A trial waits for none.
std::optional<DueDelivery> next_due_delivery(Connection& connection);

void end_delivery(Connection& connection, std::int64_t id, DeliveryState state, const std::string& problem);
void postpone_delivery(Connection& connection, std::int64_t id, const std::string& problem, std::int64_t until_ms);

/// Newest first; those of one notice, or with zero of all.
std::vector<Delivery> list_deliveries(Connection& connection, std::int64_t notice_id, std::int64_t limit);
std::int64_t count_pending_deliveries(Connection& connection);

}  // namespace archgrid
