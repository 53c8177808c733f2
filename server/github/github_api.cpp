#include "server/github/github_api.hpp"

#include "core/base/json.hpp"
#include "server/store/notes.hpp"

namespace archgrid {
namespace {

constexpr auto pause_note = "github paused until";

/// Zero if GitHub asks for no pause.
std::int64_t end_of_pause_ms(HttpResponse& answer) {
  const auto now = unix_time_ms();
  const auto number = [&](const char* name) {
    return std::min<std::int64_t>(parse_integer(answer.headers[name]).value_or(-1), 1LL << 40);
  };
  std::int64_t end = 0;
  if (number("x-ratelimit-remaining") == 0) end = std::max(now + 1000, number("x-ratelimit-reset") * 1000);
  if (number("retry-after") >= 0) end = std::max(end, now + number("retry-after") * 1000);
  if (end == 0 &&
      (answer.status == 429 || (answer.status == 403 && answer.body.find("rate limit") != std::string::npos)))
    end = now + 60'000;
  return std::min(end, now + 3'600'000);
}

}  // namespace

GithubApi::GithubApi(const GithubLink& link, const std::string& repository, std::stop_token stop)
    : link_(link),
      base_url_(formatted("{}/repos/{}/", link.settings.github.api_url(),
                          link.settings.github.name_of_repository(repository))),
      stop_(std::move(stop)) {}

Json GithubApi::get(const std::string& path) { return call("GET", path, {}); }

Json GithubApi::write(const std::string& method, const std::string& path, const Json& body) {
  auto answer = call(method, path, dump_json(body));
  sleep_for(std::chrono::seconds(1), stop_);
  return answer;
}

bool GithubApi::is_paused(const GithubLink& link) {
  const auto note = link.database.read([](Connection& connection) { return find_note(connection, pause_note); });
  return parse_integer(note.value_or("")).value_or(0) > unix_time_ms();
}

Json GithubApi::call(const std::string& method, const std::string& path, std::string body) {
  if (is_paused(link_)) throw GithubError(429, "GitHub's rate limit has been reached");
  const auto& github = link_.settings.github;
  HttpResponse answer;
  try {
    answer = http_.send({.method = method,
                         .url = base_url_ + path,
                         .headers = {"Authorization: Bearer " + github.token(), "Accept: application/vnd.github+json",
                                     "Content-Type: application/json"},
                         .body = std::move(body),
                         .timeout = std::chrono::seconds(20),
                         .follow_redirects = true,  // of a renamed repository
                         .ca_certificates = github.ca_certificates},
                        stop_);
  } catch (const NetworkError& error) {
    throw GithubError(0, formatted("GitHub does not answer: {}", error.what()));
  }
  const auto pause_end = end_of_pause_ms(answer);
  if (pause_end > 0)
    link_.database.write([&](Connection& connection) { save_note(connection, pause_note, std::to_string(pause_end)); });
  if (answer.status / 100 == 2) return parse_json(answer.body);
  throw GithubError(
      pause_end > 0 && answer.status == 403 ? 429 : answer.status,
      formatted("GitHub answers {} {} with {}: {}", method, path, answer.status, shortened(trim(answer.body), 200)));
}

}  // namespace archgrid
