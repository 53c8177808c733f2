#include <iostream>
#include <memory>

#include "agent/carry/own_names.hpp"
#include "agent/credential.hpp"
#include "cli/agent_options.hpp"
#include "cli/commands/commands.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

struct JoinOptions {
  std::string invitation;
  ServerOptions server;
  std::string data;
  std::string name;
};

int join_host(const JoinOptions& options) {
  auto server = options.server.access();
  server.token = trim(options.invitation);
  server.current_token = nullptr;
  if (std::ranges::any_of(server.token, [](char letter) { return letter <= ' '; }))
    throw InputError("an invitation is one word");
  const auto data = agent_data_folder(options.data);
  become_owner_of(data);
  const auto credential = join_server(server, options.name.empty() ? machine_name() : options.name, data);
  std::cout << formatted("Joined {} as {}.\n", server.url, credential.host);
  if (is_packaged_agent_folder(data)) {
    std::cout << "The archgrid-agent service takes it from here. Its settings are in /etc/archgrid/agent.yml.\n";
  } else {
    std::cout << formatted("Start the agent with: archgrid agent{} --isolation --allow-repo PATTERN\n",
                           options.data.empty() ? "" : " --data " + shell_word(options.data));
  }
  return 0;
}

}  // namespace

void add_join_command(const CommandLine& root) {
  const auto options = std::make_shared<JoinOptions>();
  const auto command = root.subcommand("join", "Exchange an invitation for this host's own credential");
  command.option("invitation", options->invitation, "From 'archgrid invite' or the hosts page",
                 CommandLine::Presence::required);
  options->server.add_address_to(command, CommandLine::Presence::required);
  command.path_option("--data", options->data,
                      "The agent's data folder; by default the user's, or under sudo the service's");
  command.option("--name", options->name, "By default the machine's name");
  command.example("Join with what 'archgrid invite' has printed",
                  "archgrid join INVITATION --server https://ci.example.org:8443");
  command.on_run([options] { return join_host(*options); });
}

}  // namespace archgrid
