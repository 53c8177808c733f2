#include "cli/notify_options.hpp"

#include <re2/re2.h>
#include "core/base/errors.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

SmtpAccess smtp_access_of(const NotifyOptions& options) {
  static const RE2 url(R"((smtps?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?)/?)");
  SmtpAccess access{.user = options.smtp_user};
  if (!RE2::FullMatch(lowercase(options.smtp_url), url, &access.url))
    throw InputError("--smtp-url: expected a URL such as smtp://mail.example.org:587, without a user or password");
  if (options.smtp_user.empty() != options.smtp_password_file.empty())
    throw InputError("--smtp-user and --smtp-password-file need each other");
  if (!options.smtp_user.empty()) access.password = read_word(options.smtp_password_file);
  if (!is_mailbox(options.mail_from))
    throw InputError("--mail-from: mail needs a sender, such as archgrid@example.org");
  return access;
}

}  // namespace

void NotifyOptions::add_to(const CommandLine& command) {
  command.option("--notify", addresses, "A mailto: or webhook address that gets every notice");
  command.option("--smtp-url", smtp_url, "The mail server: smtp://HOST:PORT for STARTTLS, or smtps://HOST");
  command.option("--smtp-user", smtp_user, "The user to log in as");
  command.path_option("--smtp-password-file", smtp_password_file, "Holds that user's password");
  command.option("--mail-from", mail_from, "The sender's address");
  command.path_option("--notify-secret-file", secret_file, "Holds the secret with which to sign notices to webhooks");
  command.path_option("--notify-ca-file", ca_file, "The certificate of a private authority, for mail and webhooks");
}

void NotifyOptions::load(ServerSettings& settings) const {
  auto& notify = settings.notify;
  try {
    for (const auto& address : addresses) notify.addresses.push_back(Address::parse(address));
  } catch (const InputError& error) {
    throw InputError(formatted("--notify: {}", error.what()));
  }
  if (!smtp_url.empty()) notify.smtp = smtp_access_of(*this);
  notify.mail_from = mail_from;
  if (!secret_file.empty()) notify.secret = read_word(secret_file);
  if (!ca_file.empty()) notify.ca_certificates = read_file(ca_file, 2 << 20);
  notify.smtp.ca_certificates = notify.ca_certificates;
  for (const auto& address : settings.all_addresses()) {
    if (address.form == MessageForm::mail && smtp_url.empty())
      throw InputError(formatted("mail to {} needs --smtp-url and --mail-from", address.target));
  }
}

}  // namespace archgrid
