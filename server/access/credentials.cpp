#include "server/access/credentials.hpp"

#include <re2/re2.h>

#include "core/base/digest.hpp"
#include "core/base/errors.hpp"
#include "server/base/refusal.hpp"
#include "server/store/hosts.hpp"
#include "server/store/tokens.hpp"

namespace archgrid {
namespace {

void complete_invitation(Token& invitation) {
  using std::chrono::hours;
  const auto in = [](Milliseconds time) { return unix_time_ms() + time.count(); };
  invitation.role = Role::agent;
  if (!invitation.expires_at_ms) invitation.expires_at_ms = in(hours(1));
  // The hour allows for a client's clock.
  if (invitation.expires_at_ms > in(hours(7 * 24 + 1))) throw InputError("an invitation lasts at most 7 days");
  if (!invitation.host.empty()) check_host_name(invitation.host);
}

}  // namespace

NewToken issue_token(Database& database, const Caller& caller, Token wanted) {
  static const RE2 valid_name(R"(\PC{0,100})");
  if (!RE2::FullMatch(wanted.name, valid_name)) throw InputError("name: it has at most 100 printable characters");
  if (wanted.is_invitation) complete_invitation(wanted);
  if (!wanted.is_invitation && !wanted.host.empty()) throw InputError("host: only an invitation can name one");
  if (!why_ended(wanted).empty()) throw InputError("expires_at_ms: that time has passed");
  for (auto& entry : wanted.scope) entry = normalise_scope_entry(entry);

  const auto secret = new_secret();
  return database.write([&](Connection& connection) {
    const auto token = insert_token(connection, wanted, sha256_hex(secret));
    record_admin_action(connection, caller.name(),
                        formatted("created {}: {}, for {}", describe(token),
                                  token.is_invitation ? "an invitation" : name_of(token.role),
                                  token.scope.empty() ? "all projects" : join(token.scope, ", ")));
    return NewToken{token, secret};
  });
}

void revoke(Database& database, const Caller& caller, std::int64_t token_id) {
  database.write([&](Connection& connection) {
    const auto token = found(find_token_by_id(connection, token_id), "token", token_id);
    if (token.revoked_at_ms) return;
    revoke_token(connection, token_id);
    record_admin_action(connection, caller.name(), "revoked " + describe(token));
  });
}

Token accept_join(Database& database, const Caller& caller, const JoinRequest& request) {
  static const RE2 sha256("[0-9a-f]{64}");
  const auto& invitation = caller.token.value();
  const auto host = invitation.host.empty() ? request.host : invitation.host;
  check_host_name(host);
  if (!RE2::FullMatch(request.credential_sha256, sha256)) throw InputError("credential_sha256: expected 64 hex digits");

  return database.write([&](Connection& connection) {
    const auto same = find_token(connection, request.credential_sha256);
    if (const auto used_for = find_use_of_invitation(connection, invitation.id)) {
      if (same && same->id == used_for) return *same;
      throw Refusal(401, "this invitation has been used; each host needs its own");
    }
    if (same) throw InputError("credential_sha256: it must be new");

    const auto earlier = find_host_credential(connection, host);
    if (invitation.host.empty() && (earlier || find_agent_id(connection, host))) {
      throw Refusal(409, formatted("there is a host '{}' already; choose another --name, or to replace it, get an "
                                   "invitation from 'archgrid invite --host {}'",
                                   host, shell_word(host)));
    }
    if (earlier) revoke_token(connection, earlier->id);
    const auto credential =
        insert_token(connection, {.name = host, .role = Role::agent, .scope = invitation.scope, .host = host},
                     request.credential_sha256);
    use_invitation(connection, invitation.id, credential.id);
    record_admin_action(connection, caller.name(), formatted("joined as {}, which is token {}", host, credential.id));
    return credential;
  });
}

}  // namespace archgrid
