#include "core/base/json.hpp"
#include "server/access/credentials.hpp"
#include "server/api/api.hpp"
#include "server/http/requested.hpp"
#include "server/store/projects.hpp"
#include "server/store/tokens.hpp"
#include "server/views/board.hpp"

namespace archgrid {

Response get_identity(Context& /*context*/, const Request& request) {
  return json_response(encode(request.caller.token.value()));
}

Response get_tokens(Context& context, const Request& request) {
  auto tokens = context.database.read(list_tokens);
  const auto next_offset = request.page(10'000, 10'000).cut(tokens);
  return json_response(dump_json({{"tokens", tokens}, {"next_offset", next_offset}}));
}

Response post_token(Context& context, const Request& request) {
  const auto made = issue_token(context.database, request.caller, decode<Token>(request.body));
  return json_response(dump_json({{"token", made.token}, {"secret", made.secret}}), 201);
}

Response post_revocation(Context& context, const Request& request) {
  revoke(context.database, request.caller, request.id());
  context.scheduler.changes.announce_all();  // so that its long polls end
  return {204};
}

Response post_join(Context& context, const Request& request) {
  return json_response(encode(accept_join(context.database, request.caller, decode<JoinRequest>(request.body))), 201);
}

Response get_admin_actions(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) -> Json {
    const auto page = request.page(100, 10'000);
    auto actions = list_admin_actions(connection, page.offset, page.limit + 1);
    const auto next_offset = page.trim_lookahead(actions);
    return {{"admin_actions", actions}, {"next_offset", next_offset}};
  });
}

Response post_project_privacy(Context& context, const Request& request) {
  const auto is_private = required_field<bool>(parse_json(request.body), "is_private");
  return context.database.write([&](Connection& connection) {
    set_project_privacy(connection, request.id(), is_private);
    const auto project = require_project(connection, request.id());
    record_admin_action(connection, request.caller.name(),
                        formatted("made project {} ({} of {}) {}", project.id, project.name, project.repository,
                                  is_private ? "private" : "public"));
    return json_response(encode(project));
  });
}

}  // namespace archgrid
