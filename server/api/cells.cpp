
#include "core/base/json.hpp"
#include "server/api/api.hpp"
#include "server/base/refusal.hpp"
#include "server/http/requested.hpp"
#include "server/store/attempts.hpp"
#include "server/store/logs.hpp"
#include "server/views/cell_view.hpp"
#include "server/views/history_view.hpp"
#include "server/views/kernel_views.hpp"

namespace archgrid {

Response get_cell(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) { return cell_view(connection, request.id()); });
}

Response get_cell_tests(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    return cell_tests_view(connection, request.id(), request.page(1000, 10'000));
  });
}

Response get_cell_kernels(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    return cell_kernels_view(connection, request.id(), request.page(1000, 10'000));
  });
}

Response get_cell_history(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    return history_view(connection, request.id(), request.text("ref"), request.text("test"), request.page(50, 500));
  });
}

Response get_cell_bug_report(Context& context, const Request& request) {
  return {200, "text/plain; charset=utf-8",
          context.database.read([&](Connection& connection) { return cell_bug_report(connection, request.id()); })};
}

Response get_attempt_log(Context& context, const Request& request) {
  return {200, "text/plain; charset=utf-8", context.database.read([&](Connection& connection) {
            found(find_attempt_by_id(connection, request.id()), "attempt", request.id());
            return read_log(connection, request.id(), request.number("offset"), request.number("limit", max_log_bytes));
          })};
}

Response get_attempt_lines(Context& context, const Request& request) {
  return view_response(context, [&](Connection& connection) {
    return log_view(connection, request.id(), requested_log_lines(request, 500));
  });
}

}  // namespace archgrid
