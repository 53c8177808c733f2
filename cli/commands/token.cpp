#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/listing.hpp"
#include "cli/token_options.hpp"
#include "core/base/json.hpp"

namespace archgrid {
namespace {

void add_create(const CommandLine& command) {
  struct Options : TokenOptions {
    std::string role;
    std::string name;
  };
  const auto options = std::make_shared<Options>();
  command.option("--role", options->role, join(all_names<Role>(), ", "), CommandLine::Presence::required);
  command.option("--name", options->name, "Whose it is, or what it is for");
  options->add_to(command);
  command.on_run([options] {
    std::cout << options->create({.name = options->name, .role = from_name<Role>(options->role)}) << '\n';
    return 0;
  });
}

Strings token_row(const Json& item) {
  const auto token = item.get<Token>();
  auto state = why_ended(token);
  if (state.empty()) state = token.expires_at_ms ? "good until " + utc_text(*token.expires_at_ms) : "good";
  return {std::to_string(token.id),
          token.is_invitation ? "invitation" : name_of(token.role),
          token.name,
          token.scope.empty() ? "all" : join(token.scope, ", "),
          utc_text(token.created_at_ms),
          state};
}

void add_revoke(const CommandLine& command) {
  struct Options : ServerOrDataOptions {
    std::int64_t id = 0;
  };
  const auto options = std::make_shared<Options>();
  command.option("id", options->id, "From 'token list'", CommandLine::Presence::required);
  options->add_to(command);
  command.on_run([options] {
    options->require_either();
    options->call("POST", formatted("tokens/{}/revoke", options->id));
    std::cerr << formatted("Token {} is revoked.\n", options->id);
    return 0;
  });
}

}  // namespace

void add_token_command(const CommandLine& root) {
  const auto command = root.subcommand("token", "Manage a server's tokens");
  add_create(command.subcommand("create", "Print a new token; only its hash is kept"));
  make_listing(command.subcommand("list", "List the tokens, without their secrets"), "tokens", "tokens",
               {"id", "role", "name", "projects", "created", "state"}, token_row);
  add_revoke(command.subcommand("revoke", "End a token, and the browser sessions that it opened"));
}

}  // namespace archgrid
