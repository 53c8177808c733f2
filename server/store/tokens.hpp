#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/token.hpp"

namespace archgrid {

class Connection;

/// Only the secret's hash is stored.
Token insert_token(Connection& connection, const Token& token, const std::string& sha256);

/// These also find tokens that have ended.
std::optional<Token> find_token(Connection& connection, const std::string& sha256);
std::optional<Token> find_token_by_id(Connection& connection, std::int64_t id);

/// All but the invitations that have been used.
std::vector<Token> list_tokens(Connection& connection);

void revoke_token(Connection& connection, std::int64_t id);

/// The credential that the host got by joining, unless it was revoked.
std::optional<Token> find_host_credential(Connection& connection, const std::string& host);

/// The id of the credential that an invitation has become.
std::optional<std::int64_t> find_use_of_invitation(Connection& connection, std::int64_t id);
void use_invitation(Connection& connection, std::int64_t id, std::int64_t credential_id);

/// A browser's session has the rights of the token that opened it.
void insert_session(Connection& connection, const std::string& sha256, std::int64_t token_id,
                    std::int64_t expires_at_ms);
std::optional<Token> find_token_of_session(Connection& connection, const std::string& sha256);
void delete_session(Connection& connection, const std::string& sha256);

void record_admin_action(Connection& connection, const std::string& actor, const std::string& action);

/// Newest first.
std::vector<AdminAction> list_admin_actions(Connection& connection, std::int64_t offset, std::int64_t limit);

}  // namespace archgrid
