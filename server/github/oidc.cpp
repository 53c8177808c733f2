#include "server/github/oidc.hpp"

#include "client/http_client.hpp"
#include "core/base/json.hpp"
#include "server/github/jwt.hpp"
#include "server/refusal.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t clock_allowance_s = 60;

std::string text_of(const Json& object, const char* name) {
  std::string text;
  read_field(object, name, text);
  return text;
}

std::string in_quotes(const std::string& text) { return "'" + shortened(text, 100) + "'"; }

Json read_part(const std::string& text) {
  try {
    return parse_json(decode_base64url(text));
  } catch (const InputError&) {
    throw InputError("it is not JSON in base64url");
  }
}

void check_audience_and_time(const Json& claims, const std::string& audience) {
  const auto named = required_field<Json>(claims, "aud");
  if (named != audience && !(named.is_array() && contains(named, Json(audience))))
    throw InputError(
        formatted("its audience is {}, and this server is '{}'", shortened(dump_json(named), 100), audience));
  const auto now_s = unix_time_ms() / 1000;
  if (required_field<std::int64_t>(claims, "exp") < now_s - clock_allowance_s) throw InputError("it has expired");
  std::int64_t not_before = 0;
  read_field(claims, "nbf", not_before);
  if (not_before > now_s + clock_allowance_s) throw InputError("it is not valid yet; check the server's clock");
}

}  // namespace

JobClaims OidcVerifier::verify(const GithubSettings& github, const std::string& audience, const std::string& jwt) {
  if (std::ranges::all_of(github.rules, &std::string::empty, &RepositoryRule::repository_id))
    throw InputError("this server lists no repository-id in --repositories");
  const auto header_end = jwt.find('.');
  const auto claims_end = jwt.rfind('.');
  const auto header = read_part(jwt.substr(0, header_end));
  if (const auto algorithm = text_of(header, "alg"); algorithm != "RS256")
    throw InputError(formatted("its algorithm is {}, and only RS256 counts", in_quotes(algorithm)));
  const auto claims = read_part(jwt.substr(header_end + 1, claims_end - header_end - 1));
  if (const auto issuer = text_of(claims, "iss"); issuer != github.issuer())
    throw InputError(formatted("its issuer is {}, and this server expects '{}'", in_quotes(issuer), github.issuer()));
  const auto key = key_for(github, text_of(header, "kid"));
  if (!is_rs256_signature(decode_base64url(jwt.substr(claims_end + 1)), std::string_view(jwt).substr(0, claims_end),
                          key.modulus, key.exponent))
    throw InputError("its signature is wrong");

  check_audience_and_time(claims, audience);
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
          parse_integer(text_of(claims, "run_id")).value_or(0)};
}

OidcVerifier::RsaKey OidcVerifier::key_for(const GithubSettings& github, const std::string& key_id) {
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
  std::map<std::string, RsaKey> keys;
  for (const auto& key : required_field<Json>(get(keys_url), "keys")) {
    if (text_of(key, "kty") == "RSA")
      keys[text_of(key, "kid")] = {decode_base64url(text_of(key, "n")), decode_base64url(text_of(key, "e"))};
  }
  keys_ = std::move(keys);
}

}  // namespace archgrid
