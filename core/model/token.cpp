#include "core/model/token.hpp"

#include <re2/re2.h>

#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/waiting.hpp"

namespace archgrid {

ARCHGRID_JSON(Token, id, name, role, scope, host, is_invitation, created_at_ms, expires_at_ms, revoked_at_ms)
ARCHGRID_JSON(JoinRequest, host, credential_sha256)
ARCHGRID_JSON(AdminAction, id, at_ms, actor, action)

std::string new_secret() { return "archgrid_" + random_hex(24); }

std::string join_command(const std::string& server_url, const std::string& invitation, const std::string& pinned_key) {
  return formatted("archgrid join {} --server {}{}", invitation, shell_word(server_url),
                   pinned_key.empty() ? "" : " --pinned-key " + pinned_key);
}

std::string why_ended(const Token& token) {
  if (token.revoked_at_ms) return "was revoked";
  return token.expires_at_ms && *token.expires_at_ms <= unix_time_ms() ? "has expired" : "";
}

void check_host_name(const std::string& name) {
  static const RE2 valid_name(R"([^\pC/]{1,100})");
  if (!RE2::FullMatch(name, valid_name)) throw InputError("host: a name has 1 to 100 printable characters, and no '/'");
}

}  // namespace archgrid
