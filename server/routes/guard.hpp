#pragma once

#include "server/http/context.hpp"
#include "server/http/message.hpp"

namespace archgrid {

/// Who may use a route. An admin has every role.
enum class Access : std::uint8_t {
  anyone,
  any_token,
  invitation,
  agent,
  trigger,
  upload,
  admin,  // with full scope, unless the route is about one project
};

/// What a route shows or changes of projects, which may be private.
enum class Exposes : std::uint8_t {
  no_project,
  own_projects,  // the handler keeps to those that the caller may read, has in scope or holds a lease of
  fleet,         // open to anyone only while no project is or will be private
  // The one that the path's {id} names. The caller must be able to read its project, and to write, have it in scope.
  project,
  run,
  cell,
  attempt,
};

/// Sets the request's caller and subject, and refuses with 401 or 403; or with 404, for what the caller may not know
/// of.
void guard(Context& context, Access access, Exposes exposes, Request& request);

}  // namespace archgrid
