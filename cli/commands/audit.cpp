#include "cli/commands/commands.hpp"
#include "cli/listing.hpp"
#include "core/base/json.hpp"
#include "core/model/token.hpp"

namespace archgrid {

void add_audit_command(const CommandLine& root) {
  make_listing(root.subcommand("audit", "List the last 1,000 admin actions, newest first"), "admin-actions?limit=1000",
               "admin_actions", {"time", "actor", "action"}, [](const Json& item) -> Strings {
                 const auto entry = item.get<AdminAction>();
                 return {utc_text(entry.at_ms), entry.actor, entry.action};
               });
}

}  // namespace archgrid
