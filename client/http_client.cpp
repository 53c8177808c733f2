#include "client/http_client.hpp"

#include <curl/curl.h>
#include <re2/re2.h>

#include "client/transfer.hpp"
#include "core/base/format.hpp"
#include "core/base/release.hpp"

namespace archgrid {
namespace {

std::size_t append_to_string(char* data, std::size_t /*size*/, std::size_t count, void* target) {
  static_cast<std::string*>(target)->append(data, count);
  return count;
}

std::size_t note_end_of_headers(char* line, std::size_t /*size*/, std::size_t count, void* have_ended) {
  if (trim({line, count}).empty()) *static_cast<bool*>(have_ended) = true;
  return count;
}

void set_trust(CURL* transfer, const HttpRequest& request) {
  if (!request.url.starts_with("https:") && !request.follow_redirects) return;
  curl_easy_setopt(transfer, CURLOPT_PROXY_CAINFO, system_certificates());
  curl_easy_setopt(transfer, CURLOPT_CAPATH, nullptr);
  if (!request.pinned_key.empty()) {
    curl_easy_setopt(transfer, CURLOPT_PINNEDPUBLICKEY, request.pinned_key.c_str());
    curl_easy_setopt(transfer, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(transfer, CURLOPT_SSL_VERIFYHOST, 0L);
  } else {
    trust_certificates(transfer, request.ca_certificates);
  }
}

}  // namespace

bool is_loopback_url(const std::string& url) {
  static const RE2 loopback(R"((?i)^https?://(localhost|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|\[::1\])(:\d+)?(/|$))");
  return RE2::PartialMatch(url, loopback);
}

HttpClient::HttpClient() : connections_(new_connections()) {}

HttpResponse HttpClient::send(const HttpRequest& request, const std::stop_token& stop) {
  curl_slist* header_list = curl_slist_append(nullptr, "Expect:");
  for (const auto& header : request.headers) header_list = curl_slist_append(header_list, header.c_str());
  const std::shared_ptr<curl_slist> header_owner(header_list, curl_slist_free_all);
  const auto user_agent = formatted("archgrid/{}", release_version());

  HttpResponse response;
  bool have_headers_ended = false;

  const std::shared_ptr<CURL> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* transfer = owner.get();
  curl_easy_setopt(transfer, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(transfer, CURLOPT_FOLLOWLOCATION, request.follow_redirects ? 1L : 0L);
  curl_easy_setopt(transfer, CURLOPT_REDIR_PROTOCOLS_STR, request.url.starts_with("https:") ? "https" : "http,https");
  curl_easy_setopt(transfer, CURLOPT_POSTREDIR, static_cast<long>(CURL_REDIR_POST_ALL));
  curl_easy_setopt(transfer, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, header_list);
  curl_easy_setopt(transfer, CURLOPT_USERAGENT, user_agent.c_str());

  curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, append_to_string);
  curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &response.body);
  curl_easy_setopt(transfer, CURLOPT_HEADERFUNCTION, note_end_of_headers);
  curl_easy_setopt(transfer, CURLOPT_HEADERDATA, &have_headers_ended);
  if (is_loopback_url(request.url)) curl_easy_setopt(transfer, CURLOPT_PROXY, "");
  set_trust(transfer, request);
  if (request.method != "GET") {
    curl_easy_setopt(transfer, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, request.body.data());
    curl_easy_setopt(transfer, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
  }

  perform(connections_.get(), transfer, request.timeout, stop);
  // libcurl takes that for a whole answer with no body.
  if (!have_headers_ended) throw NetworkError("the answer was cut off in its headers");
  curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &response.status);
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(transfer, CURLH_HEADER, -1, header)) != nullptr;)
    response.headers[lowercase(header->name)] = header->value;
  return response;
}

}  // namespace archgrid
