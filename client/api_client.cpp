#include "client/api_client.hpp"

#include <random>

#include "core/base/console.hpp"
#include "core/base/json.hpp"
#include "core/base/log.hpp"

namespace archgrid {
namespace {

std::optional<std::string> own_reason_of(const HttpResponse& response) {
  const auto body = Json::parse(response.body, nullptr, false);
  if (body.is_object() && body.contains("error") && body["error"].is_string()) return body["error"].get<std::string>();
  return std::nullopt;
}

Milliseconds jittered(Milliseconds delay) {
  std::random_device random;
  return Milliseconds(std::uniform_int_distribution(delay.count() / 2, delay.count())(random));
}

}  // namespace

ApiClient::ApiClient(ServerAccess access, Milliseconds patience, std::stop_token stop)
    : access_(std::move(access)), patience_(patience), stop_(std::move(stop)) {
  if ((access_.token.empty() && !access_.current_token) || access_.allows_plain_http ||
      access_.url.starts_with("https://") || is_loopback_url(access_.url))
    return;
  throw InputError(
      formatted("{} is plain HTTP, so anyone on the way could read the token; use https://, or on a network that "
                "you trust, --allow-plain-http or ARCHGRID_ALLOW_PLAIN_HTTP=1",
                access_.url));
}

std::string ApiClient::get(const std::string& path) { return call("GET", path, {}); }

std::string ApiClient::post(const std::string& path, std::string body) { return call("POST", path, std::move(body)); }

std::string ApiClient::call(const char* method, const std::string& path, std::string body) {
  HttpRequest request{.method = method,
                      .url = formatted("{}/api/v1/{}", access_.url, path),
                      .headers = {"Content-Type: application/json"},
                      .timeout = answer_limit_ + Milliseconds(body.size() / 100)};  // allows 100 kB/s
  request.body = std::move(body);
  request.ca_certificates = access_.ca_certificates;
  request.pinned_key = access_.pinned_key;

  std::optional<SteadyClock::time_point> first_failure;
  for (Milliseconds delay(100);; delay = std::min(2 * delay, longest_pause_)) {
    std::string problem;
    try {
      const auto token = access_.current_token ? access_.current_token(stop_) : access_.token;
      request.headers.resize(1);
      if (!token.empty()) request.headers.push_back("Authorization: Bearer " + token);
      auto response = http_.send(request, stop_);
      if (response.status / 100 == 2) return std::move(response.body);
      const auto reason = own_reason_of(response);
      problem =
          reason.value_or(formatted("HTTP status {}, from something that is not an archgrid server", response.status));
      const bool is_believed = reason || !doubts_foreign_refusals_ || response.status == 413;
      if (is_believed && response.status < 500 && response.status != 408 && response.status != 429) {
        throw ApiRefusal(response.status, problem);
      }
    } catch (const UntrustedServer& error) {
      problem = formatted("{}; a private authority's certificate goes in --ca-file{}", error.what(),
                          is_in_github_actions() ? ", or in the action's ca-certificate" : "");
      if (patience_ != forever) throw InputError(formatted("cannot trust {}: {}", access_.url, problem));
    } catch (const NetworkError& error) {
      problem = error.what();
    }
    problem = formatted("cannot reach {}: {}", access_.url, problem);
    if (!first_failure && !stop_.stop_requested()) log_warning(problem + "; trying again");
    if (!first_failure) first_failure = SteadyClock::now();
    if (SteadyClock::now() - *first_failure >= patience_ || !sleep_for(jittered(delay), stop_)) {
      throw NetworkError(problem);
    }
  }
}

}  // namespace archgrid
