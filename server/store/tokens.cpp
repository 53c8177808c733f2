#include "server/store/tokens.hpp"

#include "core/base/waiting.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

Token read_token(const Rows& row) {
  return {row.integer("id"),
          row.text("name"),
          from_name<Role>(row.text("role")),
          decode<Strings>(row.text("scope")),
          row.text("host"),
          row.flag("is_invitation"),
          row.integer("created_at_ms"),
          row.optional_integer("expires_at_ms"),
          row.optional_integer("revoked_at_ms")};
}

}  // namespace

Token insert_token(Connection& connection, const Token& token, const std::string& sha256) {
  const auto id = connection.insert(
      R"(INSERT INTO tokens (sha256, name, role, scope, host, is_invitation, created_at_ms, expires_at_ms)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?))",
      sha256, token.name, token.role, encode(token.scope), token.host, token.is_invitation, unix_time_ms(),
      token.expires_at_ms);
  return find_token_by_id(connection, id).value();
}

std::optional<Token> find_token(Connection& connection, const std::string& sha256) {
  return connection.first(read_token, "SELECT * FROM tokens WHERE sha256 = ?", sha256);
}

std::optional<Token> find_token_by_id(Connection& connection, std::int64_t id) {
  return connection.first(read_token, "SELECT * FROM tokens WHERE id = ?", id);
}

std::vector<Token> list_tokens(Connection& connection) {
  return connection.all(read_token, "SELECT * FROM tokens WHERE credential_id IS NULL ORDER BY id");
}

void revoke_token(Connection& connection, std::int64_t id) {
  connection.execute("UPDATE tokens SET revoked_at_ms = ? WHERE id = ? AND revoked_at_ms IS NULL", unix_time_ms(), id);
}

std::optional<Token> find_host_credential(Connection& connection, const std::string& host) {
  return connection.first(read_token,
                          "SELECT * FROM tokens WHERE host = ? AND NOT is_invitation AND revoked_at_ms IS NULL", host);
}

std::optional<std::int64_t> find_use_of_invitation(Connection& connection, std::int64_t id) {
  return connection.integer("SELECT credential_id FROM tokens WHERE id = ?", id);
}

void use_invitation(Connection& connection, std::int64_t id, std::int64_t credential_id) {
  connection.execute("UPDATE tokens SET credential_id = ? WHERE id = ?", credential_id, id);
}

void insert_session(Connection& connection, const std::string& sha256, std::int64_t token_id,
                    std::int64_t expires_at_ms) {
  connection.execute("DELETE FROM sessions WHERE expires_at_ms <= ?", unix_time_ms());
  connection.execute("INSERT INTO sessions VALUES (?, ?, ?)", sha256, token_id, expires_at_ms);
}

std::optional<Token> find_token_of_session(Connection& connection, const std::string& sha256) {
  return connection.first(
      read_token,
      "SELECT * FROM tokens WHERE id = (SELECT token_id FROM sessions WHERE sha256 = ? AND expires_at_ms > ?)", sha256,
      unix_time_ms());
}

void delete_session(Connection& connection, const std::string& sha256) {
  connection.execute("DELETE FROM sessions WHERE sha256 = ?", sha256);
}

void record_admin_action(Connection& connection, const std::string& actor, const std::string& action) {
  connection.execute("INSERT INTO admin_actions (at_ms, actor, action) VALUES (?, ?, ?)", unix_time_ms(), actor,
                     action);
}

std::vector<AdminAction> list_admin_actions(Connection& connection, std::int64_t offset, std::int64_t limit) {
  const auto read_action = [](const Rows& row) {
    return AdminAction{row.integer("id"), row.integer("at_ms"), row.text("actor"), row.text("action")};
  };
  return connection.all(read_action, "SELECT * FROM admin_actions ORDER BY id DESC LIMIT ? OFFSET ?", limit, offset);
}

}  // namespace archgrid
