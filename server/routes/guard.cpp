#include "server/routes/guard.hpp"

#include "server/base/refusal.hpp"

namespace archgrid {
namespace {

Caller identify(Context& context, const Request& request) {
  if (!request.token.empty()) return context.authenticator.identify_token(request.token, request.client_address);
  // A browser sends its cookie unasked, so that counts only for reading, and for this server's own forms.
  const bool is_reading = request.method == "GET" || request.method == "HEAD";
  if (request.session.empty() || (!is_reading && (request.is_api() || request.is_from_other_site))) return {};
  return context.authenticator.identify_session(request.session);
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

void check_role(Access access, const Request& request) {
  const auto& caller = request.caller;
  switch (access) {
    case Access::anyone: return;
    case Access::any_token: return require(request, caller.token && !caller.token->is_invitation, "a token");
    case Access::invitation:
      return require(request, caller.token && caller.token->is_invitation, "an invitation from 'archgrid invite'");
    case Access::agent: return require_role(request, Role::agent);
    case Access::trigger: return require_role(request, Role::trigger);
    case Access::upload: return require_role(request, Role::upload);
    case Access::admin: return require_role(request, Role::admin);
  }
}

void check_fleet(Context& context, const Request& request) {
  const auto may_see = [&](Connection& connection) {
    return may_see_fleet(connection, context.settings, request.caller);
  };
  if (!context.database.read(may_see)) require_role(request, Role::read);
}

void check_subject(Context& context, Subject subject, Access access, Request& request) {
  const auto& caller = request.caller;
  auto project =
      context.database.read([&](Connection& connection) { return find_project_of(connection, subject, request.id()); });
  if (project && !caller.may_read(*project)) project.reset();
  if (!project && !caller.problem.empty()) throw Refusal(401, caller.problem);
  const auto repository = found(project, name_of(subject), request.id()).repository;
  if (access != Access::anyone) caller.require_scope(repository);
  request.subject = subject;
  request.project_id = project.value().id;
}

}  // namespace

void guard(Context& context, Access access, Exposes exposes, Request& request) {
  if (!request.is_in_process) request.caller = identify(context, request);
  check_role(access, request);
  switch (exposes) {
    case Exposes::project: return check_subject(context, Subject::project, access, request);
    case Exposes::run: return check_subject(context, Subject::run, access, request);
    case Exposes::cell: return check_subject(context, Subject::cell, access, request);
    case Exposes::attempt: return check_subject(context, Subject::attempt, access, request);
    case Exposes::fleet: check_fleet(context, request); break;
    case Exposes::no_project:
    case Exposes::own_projects: break;
  }
  if (access == Access::admin && !request.caller.has_full_scope())
    throw Refusal(403, "this needs an admin token that is not limited to some projects");
}

}  // namespace archgrid
