#pragma once

#include <stop_token>
#include <string>

namespace archgrid {

struct SmtpAccess {
  std::string url;  // smtp://HOST[:PORT], which must offer STARTTLS unless it is on loopback, or smtps://
  std::string user;
  std::string password;
  std::string ca_certificates;  // PEM; trusted in place of the system's
};

/// `message` is whole, with its headers, and its lines end in CRLF. Throws NetworkError, with the server's last answer.
void send_mail(const SmtpAccess& access, const std::string& from, const std::string& to, std::string_view message,
               const std::stop_token& stop);

}  // namespace archgrid
