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
#include "server/views/stored_matrix.hpp"

namespace archgrid {
namespace {

constexpr std::size_t examples_per_gap = 6;

Json card_part(const RememberedCard& remembered) {
  Json part = remembered;
  part["common_name"] = common_card_name(remembered.card.name);
  part["is_ready"] = remembered.state == CardState::ready;
  return part;
}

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
  part["cards"] = parts_of(host.cards, card_part);
  return part;
}

Json work_part(const FleetWork& work, NamesByRun& names) {
  Json part = work;
  part["label"] = names.in_run(work.run_id).of(work.values);
  part["time"] = time_part(work.started_at_ms);
  return part;
}

Json wait_part(const FleetWait& wait, NamesByRun& names) {
  Json part = wait;
  part["label"] = names.in_run(wait.run_id).of(wait.values);
  return part;
}

Json gap_part(const FleetGap& gap, NamesByRun& names) {
  Strings examples;
  for (const auto& values : gap.combinations) {
    if (examples.size() < examples_per_gap) examples.push_back(names.in_run(gap.latest_run_id).of(values));
  }
  if (const auto more = gap.combinations.size() - examples.size()) examples.push_back(formatted("and {} more", more));
  return {{"project", gap.project}, {"reason", gap.reason}, {"examples", examples}};
}

}  // namespace

Response hosts_page(Context& context, const Request& request) {
  return context.database.read([&](Connection& connection) {
    auto hosts = known_hosts(context.scheduler, connection);
    const auto page = request.page(100, 1000);
    const auto view = fleet_view(connection, request.caller, hosts, context.settings.is_local(), page);
    const auto next_offset = std::max(page.cut(hosts), view.next_offset);
    NamesByRun names(connection);
    const Json data{{"hosts", parts_of(hosts, host_part)},
                    {"work", parts_of(view.work, [&](const FleetWork& work) { return work_part(work, names); })},
                    {"queue", parts_of(view.queue, [&](const FleetWait& wait) { return wait_part(wait, names); })},
                    {"uncovered", parts_of(view.uncovered, [&](const FleetGap& gap) { return gap_part(gap, names); })},
                    {"pager", pager_part(request, page, next_offset)},
                    {"is_live", true},
                    {"may_invite", request.caller.has_role(Role::admin) && request.caller.has_full_scope()},
                    {"server_url", request.server_url}};
    return render_page("hosts", "Hosts", data);
  });
}

Response invitation_page(Context& context, const Request& request) {
  const auto invitation = issue_token(context.database, request.caller, {.is_invitation = true});
  const auto command = join_command(request.server_url, invitation.secret, context.settings.key_to_pin());
  return render_page("invitation", "Add a host", {{"command", command}});
}

}  // namespace archgrid
