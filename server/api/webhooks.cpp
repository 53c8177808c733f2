#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "core/model/source.hpp"
#include "server/api/api.hpp"
#include "server/base/refusal.hpp"
#include "server/github/watcher.hpp"
#include "server/store/commit_statuses.hpp"
#include "server/store/webhook_deliveries.hpp"

namespace archgrid {

/// A delivery only says where to look, so one that comes late or out of order cannot start a wrong run.
Response post_github_webhook(Context& context, const Request& request) {
  const auto& github = context.settings.github;
  if (github.webhook_secret.empty()) throw Refusal(403, "this server has no --github-webhook-secret-file");
  // Comparing digests keeps the time from telling how much of the signature is right.
  if (sha256_hex(request.header("x-hub-signature-256")) !=
      sha256_hex("sha256=" + hmac_sha256_hex(github.webhook_secret, request.body)))
    throw Refusal(401, "the signature does not match the server's webhook secret");
  if (request.header("x-github-event") != "push") return {204};

  const auto payload =
      parse_json(request.body.starts_with("payload=") ? parse_query(request.body).at("payload") : request.body);
  const auto described = required_field<Json>(payload, "repository");
  const auto repository = normalise_repository(required_field<std::string>(described, "clone_url"));
  std::int64_t repository_id = 0;  // it outlasts a rename
  read_field(described, "id", repository_id);
  const auto is_wanted = [&](const RepositoryRule& rule) {
    const auto has_id = [&](const RepositoryRule& each) {
      return each.repository == rule.repository && each.repository_id == std::to_string(repository_id);
    };
    return rule.webhook && (rule.repository == repository || std::ranges::any_of(github.rules, has_id));
  };
  if (std::ranges::none_of(github.rules, is_wanted))
    throw InputError(formatted("--repositories has no entry for {} with 'webhook: on'", repository));
  return context.database.write([&](Connection& connection) -> Response {
    const auto digest = sha256_hex(request.body);
    const auto id = request.header("x-github-delivery");
    if (!note_delivery(connection, id.empty() ? digest : id, digest)) return {204};
    for (const auto& rule : github.rules) {
      if (is_wanted(rule)) Watcher::ask_for_poll(connection, rule);
    }
    return {202};
  });
}

}  // namespace archgrid
