#include "server/access/authenticator.hpp"

#include "core/base/digest.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "server/base/refusal.hpp"
#include "server/store/tokens.hpp"

namespace archgrid {

Authenticator::Authenticator(const ServerSettings& settings, Database& database)
    : settings_(settings), database_(database), process_token_(settings.is_local() ? random_hex(24) : "") {}

Caller Authenticator::identify_token(const std::string& secret, const std::string& address) {
  const auto sha256 = sha256_hex(secret);
  if (!process_token_.empty() && sha256 == sha256_hex(process_token_)) return Caller::with_every_right("archgrid run");
  if (!logins_.may_try(address, sha256))
    throw Refusal(429, "too many bad tokens have come from this address; try again in a minute");
  if (looks_like_jwt(secret)) return identify_job(secret, address);
  const auto token = database_.read([&](Connection& connection) { return find_token(connection, sha256); });
  if (token && why_ended(*token).empty()) {
    logins_.note_success(sha256);
    return {token};
  }
  logins_.note_failure(address, sha256);
  if (!token) return {.problem = "the server does not know this token"};
  return {.problem = formatted("this {} {}", token->is_invitation ? "invitation" : "token", why_ended(*token))};
}

Caller Authenticator::identify_session(const std::string& session) {
  const auto token =
      database_.read([&](Connection& connection) { return find_token_of_session(connection, sha256_hex(session)); });
  return token && why_ended(*token).empty() ? Caller{token} : Caller();
}

Caller Authenticator::identify_job(const std::string& jwt, const std::string& address) {
  try {
    const auto job = oidc_.verify(settings_.github, settings_.public_url, jwt);
    return {
        .token =
            Token{.name = "a job of " + job.repository, .role = Role::trigger, .scope = {job.repository, "builtin:*"}},
        .job = job};
  } catch (const InputError& error) {
    logins_.note_failure(address, sha256_hex(jwt));
    return {.problem = formatted("the OIDC token is refused: {}", error.what())};
  }
}

}  // namespace archgrid
