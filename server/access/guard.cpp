#include "server/access/guard.hpp"

#include "core/base/digest.hpp"
#include "core/base/names.hpp"
#include "server/refusal.hpp"
#include "server/store/projects.hpp"
#include "server/store/tokens.hpp"

namespace archgrid {
namespace {

Caller identify(Context& context, const Request& request) {
  if (!request.token.empty()) return identify_token(context, request.token, request.client_address);
  // A browser sends its cookie unasked, so that counts only for reading, and for this server's own forms.
  const bool is_reading = request.method == "GET" || request.method == "HEAD";
  if (request.session.empty() || (!is_reading && (request.is_api() || request.is_from_other_site))) return {};
  const auto token = context.database.read(
      [&](Connection& connection) { return find_token_of_session(connection, sha256_hex(request.session)); });
  return token && why_ended(*token).empty() ? Caller{token} : Caller();
}

Caller identify_job(Context& context, const std::string& jwt, const std::string& address) {
  try {
    const auto job = context.oidc.verify(context.settings.github, context.settings.public_url, jwt);
    return {
        .token =
            Token{.name = "a job of " + job.repository, .role = Role::trigger, .scope = {job.repository, "builtin:*"}},
        .job = job};
  } catch (const InputError& error) {
    context.logins.note_failure(address, sha256_hex(jwt));
    return {.problem = formatted("the OIDC token is refused: {}", error.what())};
  }
}

void require(const Request& request, bool is_allowed, const std::string& needed) {
  if (is_allowed) return;
  const auto& caller = request.caller;
  if (!caller.problem.empty()) throw Refusal(401, caller.problem);
  if (!caller.token) {
    const auto* way =
        request.is_api() ? ", in ARCHGRID_TOKEN or --token-file (over HTTP: 'Authorization: Bearer TOKEN')" : "";
    throw Refusal(401, formatted("this needs {}{}", needed, way));
  }
  if (caller.token->is_invitation) throw Refusal(403, "an invitation is only for 'archgrid join'");
  throw Refusal(403, formatted("this needs {}, not '{}'", needed, name_of(caller.token->role)));
}

void require_role(const Request& request, Role role) {
  require(request, request.caller.has_role(role), formatted("a token with the role '{}'", name_of(role)));
}

void check_role(Context& context, Access access, const Request& request) {
  const auto& caller = request.caller;
  switch (access) {
    case Access::anyone: return;
    case Access::fleet_reader:
      if (caller.is_reader() || !(context.settings.private_projects || context.database.read(has_private_project)))
        return;
      return require_role(request, Role::read);
    case Access::any_token: return require(request, caller.token && !caller.token->is_invitation, "a token");
    case Access::invitation:
      return require(request, caller.token && caller.token->is_invitation, "an invitation from 'archgrid invite'");
    case Access::agent: return require_role(request, Role::agent);
    case Access::trigger: return require_role(request, Role::trigger);
    case Access::upload: return require_role(request, Role::upload);
    case Access::admin: return require_role(request, Role::admin);
  }
}

std::optional<Subject> subject_of(std::string_view route_path) {
  for (const auto& name : all_names<Subject>()) {
    if (route_path.find(formatted("/{}s/{{id}}", name)) != std::string_view::npos) return from_name<Subject>(name);
  }
  return std::nullopt;
}

}  // namespace

Caller identify_token(Context& context, const std::string& secret, const std::string& address) {
  const auto sha256 = sha256_hex(secret);
  if (!context.process_token.empty() && sha256 == sha256_hex(context.process_token))
    return Caller::with_every_right("archgrid run");
  if (!context.logins.may_try(address, sha256))
    throw Refusal(429, "too many bad tokens have come from this address; try again in a minute");
  if (looks_like_jwt(secret)) return identify_job(context, secret, address);
  const auto token = context.database.read([&](Connection& connection) { return find_token(connection, sha256); });
  if (token && why_ended(*token).empty()) {
    context.logins.note_success(sha256);
    return {token};
  }
  context.logins.note_failure(address, sha256);
  if (!token) return {.problem = "the server does not know this token"};
  return {.problem = formatted("this {} {}", token->is_invitation ? "invitation" : "token", why_ended(*token))};
}

void guard(Context& context, std::string_view route_path, Access access, Request& request) {
  if (!request.is_in_process) request.caller = identify(context, request);
  const auto& caller = request.caller;
  check_role(context, access, request);

  const auto subject = subject_of(route_path);
  if (!subject) {
    if (access == Access::admin && !caller.has_full_scope())
      throw Refusal(403, "this needs an admin token that is not limited to some projects");
    return;
  }
  auto project = context.database.read(
      [&](Connection& connection) { return find_project_of(connection, *subject, request.id()); });
  if (project && !caller.may_read(*project)) project.reset();
  if (!project && !caller.problem.empty()) throw Refusal(401, caller.problem);
  const auto repository = found(project, name_of(*subject), request.id()).repository;
  if (access != Access::anyone) caller.require_scope(repository);
}

}  // namespace archgrid
