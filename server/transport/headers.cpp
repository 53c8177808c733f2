#include "server/transport/headers.hpp"

#include <re2/re2.h>

#include "core/base/format.hpp"
#include "core/base/url.hpp"
#include "server/routes/router.hpp"

namespace archgrid {

namespace {

/// Over plain HTTP a browser sends no Sec-Fetch-Site, but it still names the page that has posted a form.
bool is_from_other_site(RequestHeaders& headers, const ServerSettings& settings) {
  if (const auto& site = headers["sec-fetch-site"]; !site.empty()) return site != "same-origin" && site != "none";
  const auto& origin = headers["origin"];
  return !origin.empty() && !origin.ends_with("://" + headers["host"]) &&
         !(settings.public_url + "/").starts_with(origin + "/");
}

}  // namespace

Request request_of(const std::string& method, const std::string& target, RequestHeaders headers,
                   const std::string& peer, const ServerSettings& settings) {
  auto request = parse_target(target);
  request.method = method;
  remove_path_prefix(request, settings.path_prefix());

  const auto authorization = split(headers["authorization"], " ");
  if (authorization.size() == 2 && lowercase(authorization[0]) == "bearer") request.token = authorization[1];
  static const RE2 session(formatted(R"((?:^|[;, ]){}=(\w+))", session_cookie));
  RE2::PartialMatch(headers["cookie"], session, &request.session);
  request.is_from_other_site = is_from_other_site(headers, settings);

  // A proxy adds the address that it saw to whatever its client claimed.
  const auto forwarded = split(headers["x-forwarded-for"], ", ");
  request.client_address =
      contains(settings.trusted_proxies, peer) && !forwarded.empty() ? shortened(forwarded.back(), 64) : peer;
  request.server_url = !settings.public_url.empty()
                           ? settings.public_url
                           : formatted("{}://{}", settings.tls_key.empty() ? "http" : "https", headers["host"]);
  request.headers = std::move(headers);
  return request;
}

std::vector<std::pair<std::string, std::string>> headers_of(const Response& response) {
  std::vector<std::pair<std::string, std::string>> headers{
      {"Content-Type", response.content_type},
      {"Content-Encoding", response.is_gzipped ? "gzip" : ""},
      {"ETag", response.etag},
      {"Vary", response.etag.empty() ? "" : "Accept-Encoding"},
      {"Location", response.location},
      {"Set-Cookie", response.cookie},
      {"WWW-Authenticate", response.status == 401 ? "Bearer" : ""},
      {"Retry-After", response.status == 429 ? std::to_string(LoginLimiter::window.count()) : ""},
      {"Content-Disposition",
       response.download_name.empty() ? "" : "attachment; filename*=UTF-8''" + percent_encode(response.download_name)},
      {"Content-Security-Policy", std::string(response.file ? "default-src 'none'; sandbox" : content_security_policy) +
                                      "; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-cache, private"}};
  std::erase_if(headers, [](const auto& header) { return header.second.empty(); });
  return headers;
}

}  // namespace archgrid
