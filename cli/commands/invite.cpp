#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/token_options.hpp"

namespace archgrid {
namespace {

struct InviteOptions {
  TokenOptions token;
  std::string host;
};

int invite(const InviteOptions& options) {
  const auto invitation = options.token.create({.host = options.host, .is_invitation = true});
  const auto& store = options.token.store;
  auto url = store.server.url;
  if (url.empty()) url = fs::exists(server_url_file(store.data)) ? read_file(server_url_file(store.data)) : "URL";
  if (url == "URL") std::cerr << "The server has not run yet, so put its address in the place of URL.\n";
  std::cerr << "Run this on the new host, once, within " << options.token.expires << ":\n";
  std::cout << join_command(url, invitation) << '\n';
  return 0;
}

}  // namespace

void add_invite_command(const CommandLine& root) {
  const auto options = std::make_shared<InviteOptions>();
  options->token.expires = "1h";
  const auto command = root.subcommand("invite", "Print the command with which one more host can join");
  options->token.add_to(command);
  command.option("--host", options->host, "The name that it gets, even if that replaces a known host");
  command.on_run([options] { return invite(*options); });
}

}  // namespace archgrid
