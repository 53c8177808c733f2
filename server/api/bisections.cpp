#include "core/base/json.hpp"
#include "server/api/api.hpp"
#include "server/base/refusal.hpp"
#include "server/bisection/start.hpp"
#include "server/views/bisection_view.hpp"

namespace archgrid {

Response get_bisection(Context& context, const Request& request) {
  const auto view =
      context.database.read([&](Connection& connection) { return find_bisection_view(connection, request.id()); });
  auto response = json_response(dump_json(found(view, "bisection of cell", request.id())));
  const auto& probes = view.value().probes;
  response.is_provisional =
      !view.value().bisection.answer && std::ssize(probes) <= request.number("after_probes", std::ssize(probes));
  return response;
}

Response post_bisection(Context& context, const Request& request) {
  const auto request_id = request.body.empty() ? "" : decode<RunRequest>(request.body).request_id;
  return context.database.write([&](Connection& connection) {
    const auto bisection = find_bisection(connection, start_bisection(connection, request.id(), request_id)).value();
    return json_response(dump_json(bisection_view(connection, bisection)), 201);
  });
}

}  // namespace archgrid
