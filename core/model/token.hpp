#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/json_fwd.hpp"
#include "core/base/strings.hpp"
#include "core/model/states.hpp"

namespace archgrid {

/// What a server knows of a token: all but the secret itself.
struct Token {
  std::int64_t id = 0;
  std::string name;
  Role role = Role::read;
  Strings scope;               // patterns of the repositories whose projects it is for; empty for all
  std::string host;            // the only host that it can speak for
  bool is_invitation = false;  // good for nothing but one `join`
  std::int64_t created_at_ms = 0;
  std::optional<std::int64_t> expires_at_ms;
  std::optional<std::int64_t> revoked_at_ms;
};

/// The agent makes its own credential, so a join whose answer is lost can be repeated.
struct JoinRequest {
  std::string host;
  std::string credential_sha256;
};

struct AdminAction {
  std::int64_t id = 0;
  std::int64_t at_ms = 0;
  std::string actor;
  std::string action;
};

ARCHGRID_DECLARE_JSON(Token);
ARCHGRID_DECLARE_JSON(JoinRequest);
ARCHGRID_DECLARE_JSON(AdminAction);

std::string new_secret();

/// What a host's owner runs to take up an invitation.
std::string join_command(const std::string& server_url, const std::string& invitation, const std::string& pinned_key);

/// Such as "has expired"; empty while the token is good.
std::string why_ended(const Token& token);

/// Throws InputError unless the name has 1 to 100 printable characters and no '/'.
void check_host_name(const std::string& name);

}  // namespace archgrid
