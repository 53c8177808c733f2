#pragma once

#include "client/http_client.hpp"
#include "core/base/json_fwd.hpp"
#include "server/base/settings.hpp"
#include "server/store/database.hpp"

namespace archgrid {

/// GitHub refused a request, or did not answer (status 0).
class GithubError : public std::runtime_error {
 public:
  GithubError(long status, const std::string& reason) : std::runtime_error(reason), status_(status) {}
  long status() const { return status_; }

 private:
  long status_;
};

/// What the server needs to talk to GitHub.
struct GithubLink {
  const ServerSettings& settings;
  Database& database;
};

/// One repository's part of GitHub's REST API, with the server's token. After a rate limit no request is sent until
/// GitHub allows it, also across a restart; calls then fail with 429. For one thread.
class GithubApi {
 public:
  GithubApi(const GithubLink& link, const std::string& repository, std::stop_token stop = {});

  /// `path` follows /repos/OWNER/NAME/.
  Json get(const std::string& path);

  /// Waits a second afterwards, as GitHub asks between writes.
  Json write(const std::string& method, const std::string& path, const Json& body);

  static bool is_paused(const GithubLink& link);

 private:
  Json call(const std::string& method, const std::string& path, std::string body);

  GithubLink link_;
  std::string base_url_;
  std::stop_token stop_;
  HttpClient http_;
};

}  // namespace archgrid
