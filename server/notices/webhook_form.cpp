#include "server/notices/webhook_form.hpp"

#include <re2/re2.h>
#include "core/base/json.hpp"

namespace archgrid {
namespace {

/// Discord takes 2,000 characters, and Slack splits a message after 4,000.
constexpr std::size_t max_discord_bytes = 1950;
constexpr std::size_t max_chat_bytes = 3500;

/// Chats end a block at three backticks wherever they stand, and Mattermost rewrites <!here> and <a|b> even within one.
/// A space of no width breaks those up.
std::string chat_text(const Notice& notice, const std::string& link, MessageForm form) {
  static const RE2 backtick("`");
  static const RE2 backtick_or_mention("[`<@]");
  auto text = formatted("{}\n\n{}", notice.title, notice.body);
  RE2::GlobalReplace(&text, form == MessageForm::mattermost ? backtick_or_mention : backtick, "\\0\u200b");
  if (form == MessageForm::slack) {
    for (const auto& [character, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}})
      RE2::GlobalReplace(&text, character, entity);
  }
  const auto limit = form == MessageForm::discord ? max_discord_bytes : max_chat_bytes;
  return formatted("```\n{}\n```\n{}", shortened(text, limit - std::min<std::size_t>(link.size(), 500)), link);
}

Json payload_of(const Notice& notice, const std::string& link, MessageForm form) {
  if (form == MessageForm::json) {
    Json payload = notice;
    payload["url"] = link;
    return payload;
  }
  const auto text = chat_text(notice, link, form);
  if (form != MessageForm::discord) return {{"text", text}};
  constexpr int suppress_embeds = 4;
  return {{"content", text}, {"allowed_mentions", {{"parse", Json::array()}}}, {"flags", suppress_embeds}};
}

}  // namespace

HttpRequest webhook_request(const Notice& notice, const std::string& link, const Address& address,
                            const NotifySettings& settings) {
  HttpRequest request{.method = "POST",
                      .url = address.target,
                      .headers = Strings{"Content-Type: application/json", "X-Archgrid-Delivery: " + notice.token},
                      .body = dump_json(payload_of(notice, link, address.form)),
                      .timeout = std::chrono::seconds(20)};
  if (!settings.secret.empty())
    request.headers.push_back("X-Archgrid-Signature-256: sha256=" + hmac_sha256_hex(settings.secret, request.body));
  return request;
}

}  // namespace archgrid
