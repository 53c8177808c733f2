#include "cli/token_options.hpp"

#include "core/base/json.hpp"
#include "core/base/quantities.hpp"

namespace archgrid {

void TokenOptions::add_to(const CommandLine& command) {
  store.add_to(command);
  command.option("--project", scope,
                 "Only for the projects of this repository, such as 'github.com/my-lab/*' or builtin:kernels");
  command.option("--expires", expires, "After how long, such as 30m, 12h or 90d");
}

std::string TokenOptions::create(Token token) const {
  store.require_either();
  token.scope = scope;
  if (!expires.empty()) token.expires_at_ms = unix_time_ms() + parse_duration("--expires", expires).count();
  if (store.server.url.empty()) make_private_folder(store.data);
  return required_field<std::string>(parse_json(store.call("POST", "tokens", encode(token))), "secret");
}

}  // namespace archgrid
