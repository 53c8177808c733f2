#include "client/http_client.hpp"

#include <curl/curl.h>
#include <re2/re2.h>

#include <array>

#include "core/base/files.hpp"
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

/// Each family of distributions has its own place: Debian's, Red Hat's, and SUSE's.
const char* system_certificates() {
  if (const char* named = std::getenv("SSL_CERT_FILE"); named != nullptr && *named != '\0') return named;
  for (const char* file :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::error_code unreadable; fs::exists(file, unreadable)) return file;
  }
  return nullptr;
}

void set_trust(CURL* transfer, const HttpRequest& request) {
  if (!request.url.starts_with("https:") && !request.follow_redirects) return;
  curl_easy_setopt(transfer, CURLOPT_PROXY_CAINFO, system_certificates());
  curl_easy_setopt(transfer, CURLOPT_CAPATH, nullptr);
  if (!request.pinned_key.empty()) {
    curl_easy_setopt(transfer, CURLOPT_PINNEDPUBLICKEY, request.pinned_key.c_str());
    curl_easy_setopt(transfer, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(transfer, CURLOPT_SSL_VERIFYHOST, 0L);
  } else if (auto pem = request.ca_certificates; !pem.empty()) {
    curl_blob certificates{pem.data(), pem.size(), CURL_BLOB_COPY};
    curl_easy_setopt(transfer, CURLOPT_CAINFO_BLOB, &certificates);
  } else {
    curl_easy_setopt(transfer, CURLOPT_CAINFO, system_certificates());
    curl_easy_setopt(transfer, CURLOPT_CAPATH, std::getenv("SSL_CERT_DIR"));
  }
}

/// Drives one transfer; unlike curl_easy_perform, it ends at once when `stop` is requested.
CURLcode perform(CURLM* connections, CURL* transfer, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [connections] { curl_multi_wakeup(connections); });
  curl_multi_add_handle(connections, transfer);
  int running = 1;
  while (!stop.stop_requested() && curl_multi_perform(connections, &running) == CURLM_OK && running > 0) {
    curl_multi_poll(connections, nullptr, 0, 1000, nullptr);
  }
  int queued = 0;
  const CURLMsg* message = curl_multi_info_read(connections, &queued);
  const CURLcode result = message == nullptr ? CURLE_ABORTED_BY_CALLBACK : message->data.result;
  curl_multi_remove_handle(connections, transfer);
  return result;
}

}  // namespace

bool is_loopback_url(const std::string& url) {
  static const RE2 loopback(R"((?i)^https?://(localhost|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|\[::1\])(:\d+)?(/|$))");
  return RE2::PartialMatch(url, loopback);
}

HttpClient::HttpClient() {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (initialised != CURLE_OK) throw NetworkError(curl_easy_strerror(initialised));
  connections_.reset(curl_multi_init(), curl_multi_cleanup);
}

HttpResponse HttpClient::send(const HttpRequest& request, const std::stop_token& stop) {
  curl_slist* header_list = curl_slist_append(nullptr, "Expect:");
  for (const auto& header : request.headers) header_list = curl_slist_append(header_list, header.c_str());
  const std::shared_ptr<curl_slist> header_owner(header_list, curl_slist_free_all);
  const auto user_agent = formatted("archgrid/{}", release_version());
  std::array<char, CURL_ERROR_SIZE> error{};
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
  curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, 15L);
  curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  curl_easy_setopt(transfer, CURLOPT_ERRORBUFFER, error.data());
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

  if (const CURLcode result = perform(connections_.get(), transfer, stop); result != CURLE_OK) {
    const std::string problem = error[0] != '\0' ? error.data() : curl_easy_strerror(result);
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE ||
        result == CURLE_SSL_PINNEDPUBKEYNOTMATCH)
      throw UntrustedServer(problem);
    throw NetworkError(problem);
  }
  // libcurl takes that for a whole answer with no body.
  if (!have_headers_ended) throw NetworkError("the answer was cut off in its headers");
  curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &response.status);
  for (curl_header* header = nullptr; (header = curl_easy_nextheader(transfer, CURLH_HEADER, -1, header)) != nullptr;)
    response.headers[lowercase(header->name)] = header->value;
  return response;
}

}  // namespace archgrid
