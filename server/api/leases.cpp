#include "server/scheduling/leases.hpp"
#include "core/base/json.hpp"
#include "server/api/api.hpp"
#include "server/scheduling/claims.hpp"
#include "server/scheduling/results.hpp"

namespace archgrid {

Response post_claim(Context& context, const Request& request) {
  const auto assignment = claim_next_cell(context.scheduler, request.caller, decode<Claim>(request.body),
                                          request.patience(context.settings));
  return assignment ? json_response(encode(*assignment)) : Response{.status = 204, .is_provisional = true};
}

/// A long poll, so that a cancel reaches the agent at once.
Response post_heartbeat(Context& context, const Request& request) {
  renew_lease(context.scheduler, request.caller, request.text("lease"));
  if (const auto body = request.body.empty() ? Json() : parse_json(request.body); body.contains("waiting")) {
    accept_waiting(context.scheduler, request.caller, request.text("lease"),
                   required_field<std::string>(body, "waiting"));
    return {204};
  }
  return {.status = 204, .is_provisional = true};
}

Response post_log_chunk(Context& context, const Request& request) {
  const auto length = accept_log_chunk(context.scheduler, request.caller, request.text("lease"),
                                       request.number("offset"), request.body);
  return json_response(formatted(R"({{"log_bytes":{}}})", length));
}

Response post_artifact_chunk(Context& context, const Request& request) {
  const auto length = accept_artifact_chunk(context.scheduler, request.caller, request.text("lease"),
                                            request.number("offset"), request.body);
  return json_response(dump_json({{"artifact_bytes", length}}));
}

Response get_artifact_chunk(Context& context, const Request& request) {
  return {200, "application/octet-stream",
          read_artifact_chunk(context.scheduler, request.caller, request.text("lease"), request.number("offset"))};
}

Response post_output_chunk(Context& context, const Request& request) {
  const auto length = accept_output_chunk(context.scheduler, request.caller, request.text("lease"),
                                          request.number("offset"), request.body);
  return json_response(dump_json({{"output_bytes", length}}));
}

Response post_attempt_result(Context& context, const Request& request) {
  accept_result(context.scheduler, request.caller, request.text("lease"), decode<AttemptResult>(request.body));
  return {204};
}

}  // namespace archgrid
