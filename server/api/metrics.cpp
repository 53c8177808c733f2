#include "core/base/format.hpp"
#include "core/base/names.hpp"
#include "core/base/release.hpp"
#include "server/api/api.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/commit_statuses.hpp"
#include "server/store/deliveries.hpp"
#include "server/store/statistics.hpp"

namespace archgrid {
namespace {

/// Prometheus's text format. No label holds a user's text.
class Exposition {
 public:
  void add(std::string_view name, std::string_view help, std::int64_t value) {
    start(name, help);
    text += formatted("archgrid_{} {}\n", name, value);
  }

  /// Every value of the label is listed, so that a series drops to zero rather than vanishes.
  void add(std::string_view name, std::string_view help, std::string_view label, const Strings& values, Counts counts) {
    start(name, help);
    for (const auto& value : values)
      text += formatted("archgrid_{}{{{}=\"{}\"}} {}\n", name, label, value, counts[value]);
  }

  std::string text;

 private:
  void start(std::string_view name, std::string_view help) {
    text += formatted("# HELP archgrid_{0} {1}\n# TYPE archgrid_{0} {2}\n", name, help,
                      name.ends_with("_total") ? "counter" : "gauge");
  }
};

}  // namespace

Response get_metrics(Context& context, const Request& /*request*/) {
  const auto statistics = context.database.read(load_statistics);
  Counts hosts;
  Counts cards;
  for (const auto& host :
       context.database.read([&](Connection& connection) { return known_hosts(context.scheduler, connection); })) {
    ++hosts[host.online ? name_of(host.state) : "offline"];
    for (const auto& card : host.cards) ++cards[name_of(card.state)];
  }
  auto host_states = all_names<HostState>();
  host_states.emplace_back("offline");
  Counts responses;
  for (std::size_t digit = 2; digit <= 5; ++digit) responses[formatted("{}xx", digit)] = context.responses.at(digit);
  const std::string release(release_version());

  Exposition metrics;
  metrics.add("build_info", "The server's release.", "release", {release}, {{release, 1}});
  metrics.add("hosts", "Hosts that are not retired.", "state", host_states, hosts);
  metrics.add("cards", "Cards that are not retired.", "state", all_names<CardState>(), cards);
  metrics.add("cells", "Cells under way.", "state", {"queued", "building", "testing"}, statistics.cells_under_way);
  metrics.add("longest_wait_seconds", "The age of the oldest run with a queued cell.",
              statistics.longest_wait_ms / 1000);
  metrics.add("runs", "Stored runs that have ended.", "verdict", all_names<Verdict>(), statistics.runs);
  metrics.add("database_bytes", "The size of the database.", statistics.database_bytes);
  metrics.add("github_outbox", "Runs that GitHub has yet to hear of.",
              context.database.read(count_unsent_commit_statuses));
  metrics.add("notice_outbox", "Messages that have yet to be sent.", context.database.read(count_pending_deliveries));
  metrics.add("open_connections", "Open connections.", context.open_connections);
  metrics.add("responses_total", "Responses sent.", "status", {"2xx", "3xx", "4xx", "5xx"}, responses);
  metrics.add("failed_logins_total", "Requests with a bad token.", context.authenticator.failed_logins());
  return {200, "text/plain; version=0.0.4; charset=utf-8", std::move(metrics.text)};
}

}  // namespace archgrid
