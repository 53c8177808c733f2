#pragma once

#include "client/http_client.hpp"
#include "core/base/json_fwd.hpp"
#include "server/context.hpp"

namespace archgrid {

/// GitHub refused a request, or did not answer (status 0).
class GithubError : public std::runtime_error {
 public:
  GithubError(long status, const std::string& reason) : std::runtime_error(reason), status_(status) {}
  long status() const { return status_; }

 private:
  long status_;
};

/// One repository's part of GitHub's REST API, with the server's token. After a rate limit no request is sent until
/// GitHub allows it, also across a restart; calls then fail with 429. For one thread.
class GithubApi {
 public:
  GithubApi(Context& context, const std::string& repository, std::stop_token stop = {});

  /// `path` follows /repos/OWNER/NAME/.
  Json get(const std::string& path);

  /// Waits a second afterwards, as GitHub asks between writes.
  Json write(const std::string& method, const std::string& path, const Json& body);

  static bool is_paused(Context& context);

 private:
  Json call(const std::string& method, const std::string& path, std::string body);

  Context& context_;
  std::string base_url_;
  std::stop_token stop_;
  HttpClient http_;
};

}  // namespace archgrid
