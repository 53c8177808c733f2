#pragma once

#include "server/base/settings.hpp"
#include "server/store/database.hpp"
#include "server/store/deliveries.hpp"

namespace archgrid {

/// Sends each notice to its addresses at least once, also across restarts.
class NoticeOutbox {
 public:
  NoticeOutbox(const ServerSettings& settings, Database& database, std::string server_url)
      : settings_(settings), database_(database), server_url_(std::move(server_url)) {}

  /// What fails is tried again later, for about three days. A trial has one try.
  void send_due(const std::stop_token& stop) const;

 private:
  void route() const;
  void send(const Notice& notice, const std::string& address_sha256, const std::stop_token& stop) const;
  void try_delivery(const DueDelivery& delivery, const std::stop_token& stop) const;

  const ServerSettings& settings_;
  Database& database_;
  std::string server_url_;
};

}  // namespace archgrid
