#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/run.hpp"
#include "core/model/token.hpp"
#include "server/access/oidc.hpp"
#include "server/base/settings.hpp"

namespace archgrid {

class Connection;

/// Who sent a request, and what they may do.
struct Caller {
  std::optional<Token> token;    // only a good one; its id is zero if it is not stored
  std::string problem;           // why the token that was sent does not count
  std::optional<JobClaims> job;  // with an OIDC token

  /// An admin with no stored token: `archgrid run`, or a command that has the data folder itself.
  static Caller with_every_right(const std::string& name) { return {Token{.name = name, .role = Role::admin}}; }

  /// An admin has every role, and an invitation none.
  bool has_role(Role role) const;
  bool is_reader() const { return has_role(Role::read) || has_role(Role::trigger); }
  bool has_full_scope() const { return token && token->scope.empty(); }
  bool may_read(const Project& project) const;

  /// Refuses with 403 unless the token's scope holds this normalised repository.
  void require_scope(const std::string& repository) const;

  std::optional<std::int64_t> token_id() const;

  /// The same for all jobs of one repository, and else for all uses of one token.
  std::string identity() const;

  /// A job, or a trigger token whose scope names repositories.
  bool speaks_for_repositories() const;

  /// For the record of admin actions.
  std::string name() const;
};

/// Such as "token 3 (nightly)".
std::string describe(const Token& token);

/// Hosts are open to anyone only while no project is or will be private.
bool may_see_fleet(Connection& connection, const ServerSettings& settings, const Caller& caller);

std::vector<Project> readable_projects(Connection& connection, const Caller& caller);

}  // namespace archgrid
