#include "core/base/json.hpp"
#include "core/base/release.hpp"
#include "core/base/version.hpp"
#include "core/cuda/card_names.hpp"
#include "server/access/credentials.hpp"
#include "server/pages/pages.hpp"
#include "server/pages/parts.hpp"
#include "server/pages/render.hpp"
#include "server/scheduling/queue.hpp"
#include "server/views/fleet_view.hpp"

namespace archgrid {
namespace {

constexpr std::size_t examples_per_gap = 6;

Json host_part(const Host& host) {
  const bool has_sick_card =
      std::ranges::any_of(host.cards, [](const RememberedCard& card) { return card.state != CardState::ready; });
  Json part = host;
  part["look"] = {{"style", "passed"}, {"symbol", "✓"}, {"word", "online"}};
  if (has_sick_card || !host.inventory.problem.empty() || !host.inventory.driver.problem.empty())
    part["look"] = {{"style", "missed"}, {"symbol", "!"}, {"word", "needs attention"}};
  if (host.state != HostState::active) part["look"] = {{"style", "known"}, {"symbol", "‖"}, {"word", host.state}};
  if (!host.online) part["look"] = {{"style", "untested"}, {"symbol", "–"}, {"word", "offline"}};
  if (const auto age = compare_versions(host.release, release_version()); age != 0)
    part["upgrade"] =
        formatted("The server is archgrid {}: upgrade the {}.", release_version(), age < 0 ? "agent" : "server");
  for (auto& entry : part["cards"]) {
    entry["common_name"] = common_card_name(entry["card"]["name"].get<std::string>());
    entry["is_ready"] = entry["state"] == name_of(CardState::ready);
  }
  return part;
}

}  // namespace

Response hosts_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    auto hosts = known_hosts(context, connection);
    const auto page = request.page(100, 1000);
    auto data = fleet_view(connection, request.caller, hosts, context.settings.is_local(), page);
    const auto next_offset = page.cut(hosts);
    data["pager"] = pager_part(request, page, next_offset ? Json(next_offset) : data["next_offset"]);
    data["hosts"] = Json::array();
    for (const auto& host : hosts) data["hosts"].push_back(host_part(host));
    for (auto& work : data["work"]) {
      work["label"] = describe(work["values"].get<Values>());
      work["time"] = time_part(work["started_at_ms"].get<std::int64_t>());
    }
    for (auto& group : data["queue"]) group["label"] = describe(group["values"].get<Values>());
    for (auto& gap : data["uncovered"]) {
      Strings examples;
      for (const auto& values : gap["combinations"]) {
        if (examples.size() < examples_per_gap) examples.push_back(describe(values.get<Values>()));
      }
      if (const auto more = gap["combinations"].size() - examples.size())
        examples.push_back(formatted("and {} more", more));
      gap["examples"] = examples;
      gap.erase("combinations");
    }
    data["is_live"] = true;
    data["may_invite"] = request.caller.has_role(Role::admin) && request.caller.has_full_scope();
    data["server_url"] = request.server_url;
    return render_page("hosts", "Hosts", data);
  });
}

Response invitation_page(Context& context, const Request& request) {
  const auto invitation = issue_token(context, request.caller, {.is_invitation = true});
  return render_page("invitation", "Add a host", {{"command", join_command(request.server_url, invitation.secret)}});
}

}  // namespace archgrid
