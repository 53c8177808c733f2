#include "server/access/caller.hpp"

#include "core/base/format.hpp"
#include "server/base/refusal.hpp"
#include "server/store/projects.hpp"

namespace archgrid {

bool Caller::has_role(Role role) const {
  return token && !token->is_invitation && (token->role == role || token->role == Role::admin);
}

bool Caller::may_read(const Project& project) const {
  return !project.is_private || (is_reader() && is_in_scope(project.repository, token.value().scope));
}

void Caller::require_scope(const std::string& repository) const {
  if (is_in_scope(repository, token.value().scope)) return;
  throw Refusal(403, formatted("this token is for {}, not for {}", join(token->scope, ", "), repository));
}

std::optional<std::int64_t> Caller::token_id() const {
  return token && token->id != 0 ? std::optional(token->id) : std::nullopt;
}

std::string Caller::identity() const {
  if (job) return job->repository;
  return token_id() ? formatted("token {}", token->id) : "";
}

bool Caller::speaks_for_repositories() const {
  const auto is_repository = [](const std::string& entry) {
    return entry != "*" && !entry.starts_with(builtin_prefix);
  };
  return !has_role(Role::admin) && std::ranges::any_of(token.value().scope, is_repository);
}

std::string Caller::name() const { return describe(token.value()); }

std::string describe(const Token& token) {
  if (token.id == 0) return token.name;
  return token.name.empty() ? formatted("token {}", token.id) : formatted("token {} ({})", token.id, token.name);
}

bool may_see_fleet(Connection& connection, const ServerSettings& settings, const Caller& caller) {
  return caller.is_reader() || !(settings.private_projects || has_private_project(connection));
}

std::vector<Project> readable_projects(Connection& connection, const Caller& caller) {
  auto projects = list_projects(connection);
  std::erase_if(projects, [&](const Project& project) { return !caller.may_read(project); });
  return projects;
}

}  // namespace archgrid
