#include "server/base/notify_settings.hpp"

#include <re2/re2.h>
#include "client/http_client.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

MessageForm form_of_url(const std::string& url) {
  static const RE2 slack(R"(^https://hooks\.slack(-gov)?\.com/services/)");
  static const RE2 discord(R"(^https://(\w+\.)?discord(app)?\.com/api/(v\d+/)?webhooks/\d+/[\w-]+(\?|$))");
  static const RE2 mattermost(R"(/hooks/[a-z0-9]{26}$)");
  if (RE2::PartialMatch(url, slack)) return MessageForm::slack;
  if (RE2::PartialMatch(url, discord)) return MessageForm::discord;
  return RE2::PartialMatch(url, mattermost) ? MessageForm::mattermost : MessageForm::json;
}

}  // namespace

bool is_mailbox(const std::string& text) {
  static const RE2 mailbox(R"([\w.!#$%&'*+/=^{|}~-]{1,64}@[A-Za-z0-9][A-Za-z0-9.-]{0,252})");
  return RE2::FullMatch(text, mailbox);
}

Address Address::parse(std::string_view text) {
  static const RE2 mail(R"((?is)mailto:\s*(.*))");
  static const RE2 webhook(R"((?i)(?:(json|slack|mattermost|discord)\+)?(https?)(://[^/?#\s][!-~]*))");
  const std::string written(trim(text));
  if (std::string mailbox; RE2::FullMatch(written, mail, &mailbox)) {
    if (!is_mailbox(mailbox))
      throw InputError(formatted("'{}' is not one mailbox; give each its own mailto:", shortened(mailbox, 100)));
    return {MessageForm::mail, mailbox};
  }
  if (is_mailbox(written) && !contains(written, '/')) return {MessageForm::mail, written};
  std::string form;
  std::string scheme;
  std::string rest;
  if (!RE2::FullMatch(written, webhook, &form, &scheme, &rest))
    throw InputError(
        "expected mailto:NAME@HOST, or a webhook's https:// URL, which may start with slack+, mattermost+ or discord+");
  const auto url = lowercase(scheme) + rest;
  if (url.starts_with("http:") && !is_loopback_url(url))
    throw InputError("a webhook needs https://; plain HTTP is only for this machine's own loopback");
  return {form.empty() ? form_of_url(url) : from_name<MessageForm>(lowercase(form)), url};
}

std::string Address::recipient() const {
  static const RE2 authority(R"(://(?:[^/?#]*@)?([^/?#]*))");
  std::string host;
  if (form == MessageForm::mail || !RE2::PartialMatch(target, authority, &host)) return target;
  return formatted("the {} webhook on {}", name_of(form), host);
}

}  // namespace archgrid
