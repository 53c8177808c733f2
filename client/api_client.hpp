#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include "client/http_client.hpp"

namespace archgrid {

struct ServerAccess {
  std::string url;
  std::string token;
  std::string ca_certificates;     // PEM; without them, the system's
  bool allows_plain_http = false;  // for a token beyond loopback
  std::string pinned_key;          // in place of any certificate

  /// In place of `token`, for one that is short-lived. It is asked before each request, and may throw NetworkError.
  std::function<std::string(const std::stop_token&)> current_token;
};

/// The server answered with a 4xx status. The message is its reason.
class ApiRefusal : public std::runtime_error {
 public:
  ApiRefusal(long status, const std::string& reason) : std::runtime_error(reason), status_(status) {}
  long status() const { return status_; }

 private:
  long status_;
};

/// Calls /api/v1/. Every call can be repeated safely, so each is retried, with jittered back-off, while the server is
/// unreachable or failing. For one thread.
class ApiClient {
 public:
  static constexpr Milliseconds forever = std::chrono::years(10);

  /// After `patience` without an answer, or on `stop`, a call throws NetworkError. Only a client that waits `forever`
  /// waits for a bad certificate to be replaced. Throws InputError rather than send a token in the clear.
  ApiClient(ServerAccess access, Milliseconds patience, std::stop_token stop = {});

  void stop_on(std::stop_token stop) { stop_ = std::move(stop); }

  /// From now on, a refusal that is not archgrid's own counts as an outage: a proxy may say 404 while the server is
  /// down.
  void doubt_foreign_refusals() { doubts_foreign_refusals_ = true; }

  /// For calls that must get through often: how long to wait for an answer, and at most between two tries.
  void set_pace(Milliseconds answer_limit, Milliseconds longest_pause) {
    answer_limit_ = answer_limit;
    longest_pause_ = longest_pause;
  }

  /// Both return the body, which is empty for 204, and throw ApiRefusal.
  std::string get(const std::string& path);
  std::string post(const std::string& path, std::string body = {});

 private:
  std::string call(const char* method, const std::string& path, std::string body);

  ServerAccess access_;
  Milliseconds patience_;
  std::stop_token stop_;
  Milliseconds answer_limit_ = std::chrono::minutes(1);
  Milliseconds longest_pause_ = std::chrono::seconds(5);
  bool doubts_foreign_refusals_ = false;
  HttpClient http_;
};

}  // namespace archgrid
