#include "server/notices/host_watch.hpp"

#include "core/base/format.hpp"
#include "server/notices/troubles.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/notices.hpp"

namespace archgrid {
namespace {

/// Beyond the one after which it counts as offline, so that a quick reboot is no news.
constexpr int leases_of_patience = 2;

std::string host_trouble(const Host& host) { return "host " + host.name; }

std::string card_trouble(const Host& host, const RememberedCard& card) {
  return formatted("card {}/{}", host.name, card.card.uuid);
}

Notice drop_out(const Host& host, const std::string& title, const std::string& body) {
  return {NoticeKind::dropped_out, NoticeSubject{.host = host.name}, title, body, "/hosts"};
}

}  // namespace

void HostWatch::look_at(const Host& host, Findings& findings) {
  const auto key = host_trouble(host);
  if (!host.online) {
    const auto now = SteadyClock::now();
    if (now - offline_since_.try_emplace(host.name, now).first->second < leases_of_patience * scheduler_.settings.lease)
      return;
    findings.troubles[key] =
        drop_out(host, formatted("The host {} is offline", host.name),
                 "Its agent has stopped answering. Bring it back, or if that is meant, pause or retire the host.");
    return;
  }
  // After a restart, every host counts as online for a while.
  if (!scheduler_.hosts.was_heard(host.name)) return;
  offline_since_.erase(host.name);
  if (const auto& problem = host.inventory.problem; problem.empty()) {
    findings.recoveries[key] = formatted("The host {} is back", host.name);
  } else {
    findings.troubles[key] = drop_out(host, formatted("The host {} takes no work", host.name), problem);
  }
  for (const auto& card : host.cards) {
    const auto name = formatted("The {} of {}", card.card.name, host.name);
    if (card.state == CardState::ready) {
      findings.recoveries[card_trouble(host, card)] = name + " is back";
    } else if (card.state != CardState::paused) {
      const auto& reason = card.reason.empty() ? host.inventory.driver.problem : card.reason;
      findings.troubles[card_trouble(host, card)] =
          drop_out(host, formatted("{} is {}", name, name_of(card.state)),
                   formatted("{}\n\nMend it, or if it is gone for good, forget it with 'archgrid retire {}'.", reason,
                             card.card.uuid));
    }
  }
}

void HostWatch::look() {
  auto& database = scheduler_.database;
  Findings findings;
  std::set<std::string> known_keys;
  for (const auto& host : database.read([&](Connection& connection) { return known_hosts(scheduler_, connection); })) {
    // Whoever has paused, drained or retired something knows of it.
    if (host.state != HostState::active) continue;
    look_at(host, findings);
    known_keys.insert(host_trouble(host));
    for (const auto& card : host.cards) known_keys.insert(card_trouble(host, card));
  }
  const auto open = database.read(open_troubles);
  for (const auto& entry : findings.troubles) {
    if (open.contains(entry.first) && open.at(entry.first).title == entry.second.title) continue;
    database.write([&](Connection& connection) { raise_trouble(connection, entry.first, entry.second); });
  }
  for (const auto& entry : open) {
    const auto& key = entry.first;
    if (findings.recoveries.contains(key)) {
      database.write([&](Connection& connection) {
        end_trouble(connection, key, findings.recoveries.at(key), "It takes work again.");
      });
    } else if (entry.second.kind == NoticeKind::dropped_out && !known_keys.contains(key)) {
      database.write([&](Connection& connection) { close_trouble(connection, key); });
    }
  }
}

}  // namespace archgrid
