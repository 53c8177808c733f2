#include <iostream>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/token_options.hpp"
#include "core/base/key_pin.hpp"

namespace archgrid {
namespace {

struct InviteOptions {
  TokenOptions token;
  std::string host;
};

std::string key_to_pin(const ServerOrDataOptions& store) {
  if (store.server.url.empty())
    return fs::exists(pinned_key_file(store.data)) ? read_file(pinned_key_file(store.data)) : "";
  const auto access = store.server.access();
  if (!access.pinned_key.empty() || access.ca_certificates.empty()) return access.pinned_key;
  // One that signs nothing else can only be the server's own.
  if (const auto trusted = read_self_signed(access.ca_certificates); !trusted.is_authority && !trusted.pin.empty())
    return trusted.pin;
  std::cerr << "Copy your authority's certificate to the new host, and add --ca-file with its path there.\n";
  return {};
}

int invite(const InviteOptions& options) {
  const auto invitation = options.token.create({.host = options.host, .is_invitation = true});
  const auto& store = options.token.store;
  auto url = store.server.url;
  if (url.empty()) url = fs::exists(server_url_file(store.data)) ? read_file(server_url_file(store.data)) : "URL";
  if (url == "URL") std::cerr << "The server has not run yet, so put its address in the place of URL.\n";
  const auto pinned_key = key_to_pin(store);
  std::cerr << "Run this on the new host, once, within " << options.token.expires << ":\n";
  std::cout << join_command(url, invitation, pinned_key) << '\n';
  return 0;
}

}  // namespace

void add_invite_command(const CommandLine& root) {
  const auto options = std::make_shared<InviteOptions>();
  options->token.expires = "1h";
  const auto command = root.subcommand("invite", "Print the command with which one more host can join");
  options->token.add_to(command);
  command.option("--host", options->host, "The name that it gets, even if that replaces a known host");
  command.example("Invite one more host", "archgrid invite --data archgrid-data");
  command.on_run([options] { return invite(*options); });
}

}  // namespace archgrid
