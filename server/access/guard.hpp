#pragma once

#include "server/context.hpp"
#include "server/http/message.hpp"

namespace archgrid {

/// Who may use a route. An admin has every role. Where the path has the id of a project, run, cell or attempt, the
/// caller must also be able to read that project, and for a write have it in scope.
enum class Access : std::uint8_t {
  anyone,
  fleet_reader,  // anyone while no project is or will be private, and else a token that reads
  any_token,
  invitation,
  agent,
  trigger,
  upload,
  admin,  // with full scope, unless the path names a project
};

/// Looks up a bearer token. Refuses with 429 an address that has sent too many bad ones.
Caller identify_token(Context& context, const std::string& secret, const std::string& address);

/// Sets the request's caller, and refuses with 401 or 403; or with 404, for what the caller may not know of.
void guard(Context& context, std::string_view route_path, Access access, Request& request);

}  // namespace archgrid
