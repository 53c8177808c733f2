#include "server/routes/router.hpp"

#include <re2/re2.h>

#include "core/base/json.hpp"
#include "core/base/log.hpp"
#include "core/base/url.hpp"
#include "server/base/refusal.hpp"
#include "server/pages/pages.hpp"

namespace archgrid {

namespace {

using Parameters = std::map<std::string, std::string>;

std::optional<Parameters> match_path(const Route& route, const Strings& segments) {
  static const auto patterns = [] {
    std::vector<Strings> all;
    for (const auto& each : routes()) all.push_back(split(each.path, "/"));
    return all;
  }();
  const auto& parts = patterns.at(&route - routes().data());
  const auto fits = [](const std::string& part, const std::string& segment) {
    return part.starts_with('{') || part == segment;
  };
  if (!std::ranges::equal(parts, segments, fits)) return std::nullopt;
  Parameters parameters;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].starts_with('{')) parameters[parts[i].substr(1, parts[i].size() - 2)] = percent_decode(segments[i]);
  }
  return parameters;
}

bool takes_method(const Route& route, const Request& request) {
  return route.method == (request.method == "HEAD" ? "GET" : request.method);
}

const Route& find_route(Request& request) {
  const auto segments = split(request.path, "/");
  Strings other_methods;
  for (const auto& route : routes()) {
    const auto parameters = match_path(route, segments);
    if (!parameters) continue;
    if (takes_method(route, request)) {
      for (const auto& [name, value] : *parameters) request.parameters[name] = value;
      return route;
    }
    if (!contains(other_methods, route.method)) other_methods.emplace_back(route.method);
  }
  if (other_methods.empty()) throw Refusal(404, "there is nothing at " + shortened(request.path, 200));
  throw Refusal(405, "this address takes " + join(other_methods, " or "));
}

/// Call while handling an exception.
Response response_to_exception(const Request& request) {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return error_response(request, refusal.status(), refusal.what());
  } catch (const InputError& error) {
    return error_response(request, 400, error.what());
  } catch (const std::exception& error) {
    log_warning(formatted("{} {}: {}", request.method, shortened(request.path, 200), error.what()));
    return error_response(request, 500, error.what());
  }
}

}  // namespace

Traffic traffic_of(const Request& request) {
  const auto segments = split(request.path, "/");
  const auto route = std::ranges::find_if(
      routes(), [&](const Route& each) { return takes_method(each, request) && match_path(each, segments); });
  if (route == routes().end()) return Traffic::others;
  // A heartbeat with a body tells what its cell waits for, which is a write.
  if (route->path == "/healthz" || (route->topic == Topic::leases && request.body.empty())) return Traffic::heartbeats;
  if (route->access == Access::agent) return Traffic::agents;
  return route->reuse == Reuse::never ? Traffic::others : Traffic::views;
}

std::variant<const Route*, Response> admit(Context& context, Request& request) {
  try {
    const auto& route = find_route(request);
    guard(context, route.access, route.exposes, request);
    request.number("wait_ms");  // the transport relies on its being valid
    return &route;
  } catch (const std::exception&) {
    return response_to_exception(request);
  }
}

Response dispatch(Context& context, const Route& route, const Request& request) {
  try {
    return route.handle(context, request);
  } catch (const std::exception&) {
    return response_to_exception(request);
  }
}

Response admit_and_dispatch(Context& context, Request& request) {
  const auto admitted = admit(context, request);
  const auto* refusal = std::get_if<Response>(&admitted);
  return refusal != nullptr ? *refusal : dispatch(context, *std::get<const Route*>(admitted), request);
}

Response answer_in_process(Context& context, const Caller& caller, const std::string& method, const std::string& target,
                           const std::string& body) {
  auto request = parse_target(target);
  request.method = method;
  request.body = body;
  request.is_in_process = true;
  request.caller = caller;
  auto response = admit_and_dispatch(context, request);
  if (const auto file = std::exchange(response.file, {})) response.body = file->read(0, file->bytes);
  return response;
}

void remove_path_prefix(Request& request, const std::string& prefix) {
  // The proxy may have removed it already.
  if (request.path == prefix) request.path = "/";
  if (request.path.starts_with(prefix + "/")) request.path.erase(0, prefix.size());
}

void add_path_prefix(Response& response, const std::string& prefix) {
  static const RE2 link(R"re(( (?:href|src|action)=")/)re");  // only our own markup: users' quotes are escaped
  if (prefix.empty()) return;
  if (response.location.starts_with('/')) response.location.insert(0, prefix);
  if (response.content_type.starts_with("text/html")) RE2::GlobalReplace(&response.body, link, R"(\1)" + prefix + "/");
}

Response error_response(const Request& request, unsigned status, const std::string& reason) {
  if (!request.is_api()) return error_page(request, status, reason);
  return json_response(dump_json({{"error", reason}}), status);
}

}  // namespace archgrid
