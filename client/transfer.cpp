#include "client/transfer.hpp"

#include <filesystem>
#include "client/http_client.hpp"

namespace archgrid {
namespace {

CURLcode drive(CURLM* connections, CURL* transfer, const std::stop_token& stop) {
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

std::shared_ptr<void> new_connections() {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (initialised != CURLE_OK) throw NetworkError(curl_easy_strerror(initialised));
  return {curl_multi_init(), curl_multi_cleanup};
}

/// Each family of distributions has its own place: Debian's, Red Hat's, and SUSE's.
const char* system_certificates() {
  if (const char* named = std::getenv("SSL_CERT_FILE"); named != nullptr && *named != '\0') return named;
  for (const char* file :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::error_code unreadable; std::filesystem::exists(file, unreadable)) return file;
  }
  return nullptr;
}

void trust_certificates(CURL* transfer, std::string pem) {
  if (pem.empty()) {
    curl_easy_setopt(transfer, CURLOPT_CAINFO, system_certificates());
    curl_easy_setopt(transfer, CURLOPT_CAPATH, std::getenv("SSL_CERT_DIR"));
  } else {
    curl_blob certificates{pem.data(), pem.size(), CURL_BLOB_COPY};
    curl_easy_setopt(transfer, CURLOPT_CAINFO_BLOB, &certificates);
    curl_easy_setopt(transfer, CURLOPT_CAPATH, nullptr);
  }
}

void perform(CURLM* connections, CURL* transfer, Milliseconds timeout, const std::stop_token& stop) {
  std::array<char, CURL_ERROR_SIZE> error{};
  curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, 15L);
  curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  curl_easy_setopt(transfer, CURLOPT_ERRORBUFFER, error.data());
  const CURLcode result = drive(connections, transfer, stop);
  curl_easy_setopt(transfer, CURLOPT_ERRORBUFFER, nullptr);
  if (result == CURLE_OK) return;
  const std::string problem = error[0] != '\0' ? error.data() : curl_easy_strerror(result);
  if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE ||
      result == CURLE_SSL_PINNEDPUBKEYNOTMATCH)
    throw UntrustedServer(problem);
  throw NetworkError(problem);
}

}  // namespace archgrid
