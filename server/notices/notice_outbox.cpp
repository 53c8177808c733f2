#include "server/notices/notice_outbox.hpp"

#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/terminal_text.hpp"
#include "server/base/retry_pause.hpp"
#include "server/notices/mail_form.hpp"
#include "server/notices/routing.hpp"
#include "server/notices/webhook_form.hpp"
#include "server/store/notices.hpp"

namespace archgrid {
namespace {

constexpr Milliseconds longest_delivery = std::chrono::days(3);

/// Another try would end the same way.
class Undeliverable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A chat's certificate is public, and a lab's own receiver's may be private.
HttpResponse post_to_webhook(HttpRequest request, const std::string& private_authority, const std::stop_token& stop) {
  try {
    return HttpClient().send(request, stop);
  } catch (const UntrustedServer&) {
    if (private_authority.empty()) throw;
  }
  request.ca_certificates = private_authority;
  return HttpClient().send(request, stop);
}

}  // namespace

void NoticeOutbox::route() const {
  if (database_.read(notices_to_route).empty()) return;
  database_.write([&](Connection& connection) {
    for (const auto& notice : notices_to_route(connection)) {
      for (const auto& address : addresses_for(connection, settings_, notice))
        insert_delivery(connection, notice.id, address);
      note_routed(connection, notice.id);
    }
  });
}

void NoticeOutbox::send(const Notice& notice, const std::string& address_sha256, const std::stop_token& stop) const {
  const auto addresses = settings_.all_addresses();
  const auto address = std::ranges::find(addresses, address_sha256, &Address::sha256);
  if (address == addresses.end()) throw Undeliverable("the address is no longer in the server's settings");
  const auto& notify = settings_.notify;
  const auto link = server_url_ + notice.path;
  if (address->form == MessageForm::mail) {
    return send_mail(notify.smtp, notify.mail_from, address->target,
                     mail_of(notice, link, notify.mail_from, address->target), stop);
  }
  const auto answer = post_to_webhook(webhook_request(notice, link, *address, notify), notify.ca_certificates, stop);
  if (answer.status / 100 == 2) return;
  // Only the status, as an error page may repeat the secret address.
  const auto problem = formatted("it answers with status {}", answer.status);
  if (contains(std::array{400L, 413L, 422L}, answer.status)) throw Undeliverable(problem);
  throw std::runtime_error(problem);
}

void NoticeOutbox::try_delivery(const DueDelivery& delivery, const std::stop_token& stop) const {
  const auto notice =
      database_.read([&](Connection& connection) { return find_notice(connection, delivery.notice_id).value(); });
  std::string problem;
  auto state = DeliveryState::sent;
  try {
    send(notice, delivery.address_sha256, stop);
  } catch (const std::runtime_error& error) {
    if (stop.stop_requested()) return;
    problem = plain_text(error.what());
    const bool is_final = dynamic_cast<const Undeliverable*>(&error) != nullptr || notice.kind == NoticeKind::trial ||
                          unix_time_ms() - notice.created_at_ms > longest_delivery.count();
    state = is_final ? DeliveryState::failed : DeliveryState::pending;
    log_warning(formatted("cannot send notice {} to {}: {}{}", notice.id, delivery.recipient, problem,
                          is_final ? "" : "; trying again later"));
  }
  database_.write([&](Connection& connection) {
    if (state != DeliveryState::pending) return end_delivery(connection, delivery.id, state, problem);
    postpone_delivery(connection, delivery.id, problem, unix_time_ms() + retry_pause(delivery.failures).count());
  });
}

void NoticeOutbox::send_due(const std::stop_token& stop) const {
  while (!stop.stop_requested()) {
    route();
    const auto delivery = database_.read(next_due_delivery);
    if (!delivery) return;
    try_delivery(*delivery, stop);
  }
}

}  // namespace archgrid
