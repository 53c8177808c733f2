#pragma once

#include <map>
#include <mutex>

#include "server/base/github_settings.hpp"

namespace archgrid {

/// What GitHub has signed about a job.
struct JobClaims {
  std::string repository;  // normalised, from the rule for its id
  std::string event_name;
  std::string ref;
  std::string base_ref;
  std::string sha;
  std::string actor;
  std::int64_t run_id = 0;
  std::string head_ref;
  std::string rule_url;
  std::string present_name;  // "owner/name", which differs from the rule's after a rename or a transfer
};

inline bool looks_like_jwt(std::string_view token) { return std::ranges::count(token, '.') == 2; }

/// Checks GitHub's OIDC tokens, and keeps its public keys. Safe for many threads.
class OidcVerifier {
 public:
  /// Throws InputError with the reason for a token that does not count. Refuses with 503 if GitHub must be asked
  /// for the key, and does not answer.
  JobClaims verify(const GithubSettings& github, const std::string& audience, const std::string& jwt);

 private:
  std::string key_for(const GithubSettings& github, const std::string& key_id);
  void fetch_keys(const GithubSettings& github);

  std::mutex mutex_;
  std::map<std::string, std::string> keys_;  // in PEM, by id
  std::optional<SteadyClock::time_point> last_asked_;
  std::string fetch_problem_;
};

}  // namespace archgrid
