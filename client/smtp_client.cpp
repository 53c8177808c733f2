#include "client/smtp_client.hpp"

#include "client/http_client.hpp"
#include "client/transfer.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

std::size_t read_message(char* buffer, std::size_t /*size*/, std::size_t count, void* source) {
  auto& rest = *static_cast<std::string_view*>(source);
  const auto copied = rest.copy(buffer, count);
  rest.remove_prefix(copied);
  return copied;
}

std::size_t note_refusal(char* line, std::size_t /*size*/, std::size_t count, void* refusal) {
  const auto answer = trim({line, count});
  if (answer.starts_with('4') || answer.starts_with('5')) *static_cast<std::string*>(refusal) = answer;
  return count;
}

/// A machine's own mail server rarely has a certificate that could be checked, and nobody else can listen in.
curl_usessl tls_for(const SmtpAccess& access) {
  if (!is_loopback_url("http" + access.url.substr(std::string_view("smtp").size()))) return CURLUSESSL_ALL;
  return access.user.empty() && access.ca_certificates.empty() ? CURLUSESSL_NONE : CURLUSESSL_TRY;
}

}  // namespace

void send_mail(const SmtpAccess& access, const std::string& from, const std::string& to, std::string_view message,
               const std::stop_token& stop) {
  std::string refusal;
  const auto connections = new_connections();
  const std::shared_ptr<curl_slist> recipients(curl_slist_append(nullptr, to.c_str()), curl_slist_free_all);
  const std::shared_ptr<CURL> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* transfer = owner.get();
  curl_easy_setopt(transfer, CURLOPT_URL, access.url.c_str());
  curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "smtp,smtps");
  curl_easy_setopt(transfer, CURLOPT_PROXY, "");
  curl_easy_setopt(transfer, CURLOPT_USE_SSL, static_cast<long>(tls_for(access)));
  curl_easy_setopt(transfer, CURLOPT_FORBID_REUSE, 1L);
  trust_certificates(transfer, access.ca_certificates);
  if (!access.user.empty()) {
    curl_easy_setopt(transfer, CURLOPT_USERNAME, access.user.c_str());
    curl_easy_setopt(transfer, CURLOPT_PASSWORD, access.password.c_str());
  }
  curl_easy_setopt(transfer, CURLOPT_MAIL_FROM, from.c_str());
  curl_easy_setopt(transfer, CURLOPT_MAIL_RCPT, recipients.get());
  curl_easy_setopt(transfer, CURLOPT_UPLOAD, 1L);
  curl_easy_setopt(transfer, CURLOPT_READFUNCTION, read_message);
  curl_easy_setopt(transfer, CURLOPT_READDATA, &message);
  curl_easy_setopt(transfer, CURLOPT_HEADERFUNCTION, note_refusal);
  curl_easy_setopt(transfer, CURLOPT_HEADERDATA, &refusal);
  try {
    perform(connections.get(), transfer, std::chrono::seconds(30), stop);
  } catch (const NetworkError& error) {
    if (refusal.empty()) throw;
    throw NetworkError(formatted("{}; the mail server says: {}", error.what(), shortened(refusal, 200)));
  }
}

}  // namespace archgrid
