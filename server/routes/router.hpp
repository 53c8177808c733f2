#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "server/http/context.hpp"
#include "server/http/message.hpp"
#include "server/routes/guard.hpp"

namespace archgrid {

/// For how long the answer to a GET serves others who ask the same, with the same rights. Its handler gets no
/// headers, and of the caller only the role and the scope.
enum class Reuse : std::uint8_t {
  never,
  by_project,  // until `project_revision` or a host's record changes
  by_server,   // until anything in the database changes, or a host comes or goes
};

struct Route {
  std::string_view method;
  std::string_view path;  // with {placeholders}
  Access access;
  Exposes exposes;
  Response (*handle)(Context&, const Request&);
  Reuse reuse = Reuse::never;
  std::optional<Topic> topic;  // makes it a long poll, of up to `wait_ms`
  std::size_t body_limit = 1 << 20;
};

const std::vector<Route>& routes();

/// Each kind of request has threads of its own, so that no kind can make another wait.
enum class Traffic : std::uint8_t {
  heartbeats,  // and /healthz; these do not wait for the database's writer
  agents,
  views,  // the routes whose answers are reused
  others,
};

/// Quick, and without the database.
Traffic traffic_of(const Request& request);

/// Decides from the headers alone, so that a refused body is never read. Adds the path's parameters and
/// the caller.
std::variant<const Route*, Response> admit(Context& context, Request& request);

/// Never throws: every failure becomes a response.
Response dispatch(Context& context, const Route& route, const Request& request);

Response admit_and_dispatch(Context& context, Request& request);

/// Answers a request that has no connection behind it, for this caller.
Response answer_in_process(Context& context, const Caller& caller, const std::string& method, const std::string& target,
                           const std::string& body = {});

/// Pages and handlers know only paths from the root. These two put the server under a proxy's path prefix.
void remove_path_prefix(Request& request, const std::string& prefix);
void add_path_prefix(Response& response, const std::string& prefix);

/// JSON under /api/, and a page elsewhere.
Response error_response(const Request& request, unsigned status, const std::string& reason);

}  // namespace archgrid
