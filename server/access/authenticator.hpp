#pragma once

#include "server/access/caller.hpp"
#include "server/access/login_limiter.hpp"
#include "server/base/settings.hpp"
#include "server/store/database.hpp"

namespace archgrid {

/// Tells who holds a token or a session. Safe for many threads.
class Authenticator {
 public:
  Authenticator(const ServerSettings& settings, Database& database);

  /// Refuses with 429 an address that has sent too many bad tokens.
  Caller identify_token(const std::string& secret, const std::string& address);
  Caller identify_session(const std::string& session);

  /// Only for `archgrid run`: it has every role, and is never stored.
  const std::string& process_token() const { return process_token_; }
  std::int64_t failed_logins() { return logins_.total_failures(); }

 private:
  Caller identify_job(const std::string& jwt, const std::string& address);

  const ServerSettings& settings_;
  Database& database_;
  const std::string process_token_;
  LoginLimiter logins_;
  OidcVerifier oidc_;
};

}  // namespace archgrid
