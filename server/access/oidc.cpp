#include "server/access/oidc.hpp"

#include "client/http_client.hpp"
#include "core/base/json.hpp"
#include "server/access/jwt.hpp"
#include "server/base/refusal.hpp"

namespace archgrid {
namespace {

std::string text_of(const Json& object, const char* name) {
  std::string text;
  read_field(object, name, text);
  return text;
}

std::string in_quotes(const std::string& text) { return "'" + shortened(text, 100) + "'"; }

void check_audience(const Json& claims, const std::string& audience) {
  const auto named = required_field<Json>(claims, "aud");
  if (named != audience && !(named.is_array() && contains(named, Json(audience))))
    throw InputError(
        formatted("its audience is {}, and this server is '{}'", shortened(dump_json(named), 100), audience));
}

}  // namespace

JobClaims OidcVerifier::verify(const GithubSettings& github, const std::string& audience, const std::string& jwt) {
  if (std::ranges::all_of(github.rules, &std::string::empty, &RepositoryRule::repository_id))
    throw InputError("this server lists no repository-id in --repositories");
  const UncheckedJwt token(jwt);
  if (token.issuer != github.issuer())
    throw InputError(
        formatted("its issuer is {}, and this server expects '{}'", in_quotes(token.issuer), github.issuer()));
  const auto claims = token.verify(key_for(github, token.key_id));
  check_audience(claims, audience);
  const auto id = text_of(claims, "repository_id");
  const auto rule = std::ranges::find(github.rules, id, &RepositoryRule::repository_id);
  if (id.empty() || rule == github.rules.end())
    throw InputError(formatted("--repositories has no entry with 'repository-id: {}', for {}", id,
                               in_quotes(text_of(claims, "repository"))));
  return {rule->repository,
          text_of(claims, "event_name"),
          text_of(claims, "ref"),
          text_of(claims, "base_ref"),
          text_of(claims, "sha"),
          text_of(claims, "actor"),
          parse_integer(text_of(claims, "run_id")).value_or(0),
          text_of(claims, "head_ref"),
          rule->url,
          text_of(claims, "repository")};
}

std::string OidcVerifier::key_for(const GithubSettings& github, const std::string& key_id) {
  const std::lock_guard lock(mutex_);
  // An unknown key may be a new one, and a known one may have been withdrawn.
  const Milliseconds max_age = keys_.contains(key_id) ? std::chrono::minutes(10) : std::chrono::seconds(2);
  if (!last_asked_ || SteadyClock::now() - *last_asked_ > max_age) {
    try {
      fetch_keys(github);
      fetch_problem_.clear();
    } catch (const std::exception& error) {
      fetch_problem_ = error.what();
    }
    last_asked_ = SteadyClock::now();
  }
  if (keys_.contains(key_id)) return keys_.at(key_id);
  if (!fetch_problem_.empty()) throw Refusal(503, "cannot get GitHub's keys: " + fetch_problem_);
  throw InputError(formatted("GitHub has no key {}", in_quotes(key_id)));
}

void OidcVerifier::fetch_keys(const GithubSettings& github) {
  HttpClient http;
  const auto get = [&](const std::string& url) {
    const auto answer =
        http.send({.url = url, .timeout = std::chrono::seconds(5), .ca_certificates = github.ca_certificates});
    if (answer.status != 200) throw NetworkError(formatted("{} answers with status {}", url, answer.status));
    return parse_json(answer.body);
  };
  const auto keys_url = text_of(get(github.issuer() + "/.well-known/openid-configuration"), "jwks_uri");
  if (!keys_url.starts_with("https://")) throw NetworkError("its keys are not served over https");
  std::map<std::string, std::string> keys;
  for (const auto& key : required_field<Json>(get(keys_url), "keys")) {
    if (text_of(key, "kty") == "RSA") keys[text_of(key, "kid")] = public_key_pem(key);
  }
  keys_ = std::move(keys);
}

}  // namespace archgrid
