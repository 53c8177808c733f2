#pragma once

#include "client/smtp_client.hpp"
#include "core/base/digest.hpp"
#include "core/base/names.hpp"

namespace archgrid {

/// What is sent to an address.
ARCHGRID_ENUM(MessageForm, mail, json, slack, mattermost, discord);

/// Where notices go. Only the server's owner gives these.
struct Address {
  MessageForm form = MessageForm::json;
  std::string target;  // a mailbox, or a webhook's URL, which is a secret

  /// From mailto:MAILBOX, or a URL that may start with a form, as in mattermost+https://. Throws InputError.
  static Address parse(std::string_view text);

  /// Safe to show.
  std::string recipient() const;
  std::string sha256() const { return sha256_hex(name_of(form) + " " + target); }
};

bool is_mailbox(const std::string& text);

struct NotifySettings {
  std::vector<Address> addresses;  // these get every notice
  SmtpAccess smtp = SmtpAccess();  // or GCC may destroy it twice: see scripts/lib/tidy_plugin.cpp
  std::string mail_from;
  std::string secret;           // signs webhooks
  std::string ca_certificates;  // of webhooks
};

}  // namespace archgrid
