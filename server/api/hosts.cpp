#include "server/scheduling/hosts.hpp"
#include "core/base/embedded.hpp"
#include "core/base/json.hpp"
#include "core/base/release.hpp"
#include "server/api/api.hpp"
#include "server/http/requested.hpp"
#include "server/scheduling/queue.hpp"
#include "server/store/runs.hpp"
#include "server/views/fleet_view.hpp"

namespace archgrid {

Response get_health(Context& context, const Request& /*request*/) {
  context.database.read([](Connection& connection) { find_run(connection, 0); });  // a broken database is a 500
  return json_response(dump_json(
      {{"status", "ok"}, {"release", release_version()}, {"protocol", protocol_version}, {"time_ms", unix_time_ms()}}));
}

Response get_openapi(Context& /*context*/, const Request& /*request*/) {
  return {200, "text/plain; charset=utf-8", std::string(embedded_files().at("web/openapi.yaml"))};
}

Response get_hosts(Context& context, const Request& request) {
  auto hosts =
      context.database.read([&](Connection& connection) { return known_hosts(context.scheduler, connection); });
  for (auto& host : hosts) {
    // These may name private projects.
    if (request.caller.is_reader() && !request.caller.has_full_scope())
      host.inventory.allowed_repositories = host.inventory.scope = {};
  }
  const auto next_offset = request.page(1000, 10'000).cut(hosts);
  return json_response(dump_json({{"hosts", hosts}, {"next_offset", next_offset}}));
}

Response get_fleet(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    return fleet_view(connection, request.caller, known_hosts(context.scheduler, connection),
                      context.settings.is_local(), request.page(100, 1000));
  });
}

Response post_host(Context& context, const Request& request) {
  register_host(context.scheduler, request.caller, decode<Registration>(request.body));
  return {204};
}

Response post_host_state(Context& context, const Request& request) {
  const auto body = parse_json(request.body);
  change_host_state(context.scheduler, request.caller, required_field<std::string>(body, "name"),
                    required_field<HostState>(body, "state"));
  return {204};
}

Response post_retirement(Context& context, const Request& request) {
  retire_host_or_card(context.scheduler, request.caller, required_field<std::string>(parse_json(request.body), "name"));
  return {204};
}

}  // namespace archgrid
