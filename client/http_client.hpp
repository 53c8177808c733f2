#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "core/base/strings.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {

/// No answer came: the connection failed, broke or timed out, or the request was stopped.
class NetworkError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The server's certificate is not trusted, so trying again would not help.
class UntrustedServer : public NetworkError {
 public:
  using NetworkError::NetworkError;
};

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  Strings headers;  // "Name: value"
  std::string body;
  Milliseconds timeout = std::chrono::minutes(1);
  bool follow_redirects = false;  // with the same method and body; another host gets no Authorization
  std::string ca_certificates;    // PEM; trusted in place of the system's
  std::string pinned_key;         // as in SelfSigned; a server with that key is trusted, and no other
};

struct HttpResponse {
  long status = 0;
  std::string body;
  std::map<std::string, std::string> headers;  // by lower-case name
};

bool is_loopback_url(const std::string& url);

/// Keeps its connections open between requests. Honours the proxy variables, except for loopback. For one thread.
class HttpClient {
 public:
  HttpClient();

  /// Throws NetworkError; any status is an answer.
  HttpResponse send(const HttpRequest& request, const std::stop_token& stop = {});

 private:
  std::shared_ptr<void> connections_;
};

}  // namespace archgrid
