#include "server/store/notices.hpp"
#include "core/base/json.hpp"
#include "server/api/api.hpp"
#include "server/http/requested.hpp"
#include "server/store/deliveries.hpp"
#include "server/store/tokens.hpp"
#include "server/views/trouble_view.hpp"

namespace archgrid {

Response get_troubles(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) -> Json {
    return {{"troubles", visible_troubles(connection, context.settings, request.caller)}};
  });
}

Response post_trial_notice(Context& context, const Request& request) {
  return context.database.write([&](Connection& connection) {
    const auto id = insert_notice(connection, {.kind = NoticeKind::trial,
                                               .title = "A trial message from archgrid",
                                               .body = "This address gets archgrid's notices. Nothing has broken.",
                                               .path = "/"});
    record_admin_action(connection, request.caller.name(), "sent a trial notice");
    return json_response(dump_json(find_notice(connection, id).value()), 201);
  });
}

Response get_deliveries(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) -> Json {
    const auto notice_id = request.number("notice");
    const auto waiting = notices_to_route(connection);
    return {{"deliveries", list_deliveries(connection, notice_id, request.number("limit", 1000, 10'000))},
            {"is_complete", std::ranges::count(waiting, notice_id, &Notice::id) == 0}};
  });
}

}  // namespace archgrid
