#include <unistd.h>

#include <memory>

#include "agent/agent.hpp"
#include "agent/credential.hpp"
#include "agent/steps/step_environment.hpp"
#include "agent/surroundings/surroundings.hpp"
#include "cli/agent_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/interruption.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/memory.hpp"

namespace archgrid {
namespace {

void announce(const AgentSettings& settings) {
  auto sources = settings.sources.allowed_repositories;
  sources.insert(sources.begin(), "bundled suites");
  log_info(formatted("working for {} as {}, {} isolation, on {}", settings.server.url, settings.name,
                     settings.steps.isolation ? "with" : "without", join(sources, ", ")));
  const auto passed = owner_environment(settings, Trust::trusted);
  Strings withheld;
  for (const auto& variable : inherited_environment()) {
    if (!passed.contains(variable.first)) withheld.push_back(variable.first);
  }
  if (!withheld.empty()) log_info("without --pass-env, steps do not get " + shortened(join(withheld, ", "), 1000));
}

/// Returns once the credential is another than `token`, or on a signal.
void wait_for_join(const fs::path& data, const std::string& token) {
  log_info("waiting for 'archgrid join'");
  while (sleep_for(Milliseconds(500), drain_request())) {
    if (const auto credential = load_credential(data); credential && credential->server.token != token) return;
  }
}

void work(const AgentSettings& settings, const AgentMode& mode) {
  share_freed_memory();
  Agent agent(settings, mode);
  if (std::holds_alternative<Service>(mode)) prove_surroundings(settings);  // each job proves its own node's
  announce(settings);
  const std::stop_callback on_drain(drain_request(), [] {
    log_info("draining: the cells that are under way will finish, unless another signal comes");
  });
  agent.work(drain_request(), interruption());
}

int run_agent(const AgentOptions& options) {
  auto settings = options.settings();
  if (geteuid() == 0 && options.data.empty() && is_packaged_agent_folder(settings.data))
    throw InputError("this host has the packaged agent; start it with: systemctl start archgrid-agent");
  while (!drain_request().stop_requested()) {
    try {
      if (!settings.server.url.empty()) work(settings, options.mode());
      if (settings.server.url.empty() && !options.wait_for_join)
        throw InputError(formatted("{} holds no credential; run 'archgrid join', or give --server and a token",
                                   settings.data.string()));
    } catch (const ApiRefusal& refusal) {
      if (!options.wait_for_join || refusal.status() != 401) throw;
      log_warning(refusal.what());
    }
    if (drain_request().stop_requested()) break;
    wait_for_join(settings.data, settings.server.token);
    settings = options.settings();
  }
  return 0;
}

}  // namespace

void add_agent_command(const CommandLine& root) {
  const auto options = std::make_shared<AgentOptions>();
  const auto command = root.subcommand("agent", "Build and test a server's cells on this machine");
  options->add_to(command);
  command.example("After joining, run one repository's code in a sandbox",
                  "archgrid agent --isolation --allow-repo https://github.com/OWNER/PROJECT");
  command.on_run([options] { return run_agent(*options); });
}

}  // namespace archgrid
