#include <iostream>
#include <memory>

#include "agent/credential.hpp"
#include "cli/agent_options.hpp"
#include "cli/commands/commands.hpp"
#include "core/base/json.hpp"
#include "core/model/states.hpp"

namespace archgrid {
namespace {

struct HostStateOptions {
  std::string name;
  ServerOrDataOptions store;
};

int set_state(const HostStateOptions& options, HostState state) {
  const auto body_for = [&](const std::string& name) { return dump_json({{"name", name}, {"state", state}}); };
  auto name = options.name;
  if (name.empty()) {
    const auto data = agent_data_folder(options.store.data);
    const auto credential = load_credential(data);
    if (!credential || !options.store.server.url.empty())
      throw InputError(
          formatted("name a host; without a name, this takes the credential of a join, in {}", data.string()));
    name = credential->host;
    ApiClient(credential->server, std::chrono::seconds(15)).post("host-states", body_for(name));
  } else {
    options.store.require_either();
    options.store.call("POST", "host-states", body_for(name));
  }
  std::cerr << formatted("{} is {}.\n", name, name_of(state));
  return 0;
}

void add_state(const CommandLine& command, HostState state) {
  const auto options = std::make_shared<HostStateOptions>();
  command.option("name", options->name,
                 state == HostState::active
                     ? "A host, or a card's UUID; without it, this host, and --data is its agent's folder"
                     : "A host; without it, this one, and --data is its agent's folder");
  options->store.add_to(command);
  command.on_run([options, state] { return set_state(*options, state); });
}

}  // namespace

void add_host_state_commands(const CommandLine& root) {
  add_state(root.subcommand("pause", "Free a host at once; its cell goes back to the queue"), HostState::paused);
  add_state(root.subcommand("drain", "Let a host finish its cell, and give it no more"), HostState::draining);
  add_state(root.subcommand("resume", "Give work again to a paused or drained host, or to a quarantined card"),
            HostState::active);
}

}  // namespace archgrid
