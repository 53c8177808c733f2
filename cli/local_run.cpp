#include "cli/local_run.hpp"

#include <iostream>
#include <thread>

#include "agent/agent.hpp"
#include "agent/folders/work_folder.hpp"
#include "agent/toolkits/plan_toolkits.hpp"
#include "cli/interruption.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "server/server.hpp"
#include "server/store/database.hpp"
#include "server/store/hosts.hpp"

namespace archgrid {
namespace {

/// Without them, a card that has vanished would give `built` in place of `error`.
void copy_remembered_cards(const fs::path& from, const fs::path& to, const std::string& host_name) {
  const auto hosts = Database(from).read([&](Connection& connection) { return load_hosts(connection, host_name); });
  if (hosts.empty()) return;
  Registration registration{.host = host_name};
  for (const auto& remembered : hosts.front().cards) registration.inventory.driver.cards.push_back(remembered.card);
  Database(to).write([&](Connection& connection) { save_host(connection, registration, true); });
}

/// What the user did not choose gives way when it is taken: the data folder to `spare_data`, the port to any other.
std::unique_ptr<Server> start_server(const LocalRunOptions& options, ServerSettings& settings,
                                     const fs::path& spare_data) {
  while (true) {
    try {
      return std::make_unique<Server>(settings);
    } catch (const DataFolderInUse& error) {
      if (!options.follow.data.empty() || settings.data == spare_data) throw;
      std::cerr << error.what() << ", so this run's results will not be kept\n";
      copy_remembered_cards(settings.data, spare_data, settings.local_host);
      settings.data = spare_data;
    } catch (const InputError&) {
      if (!options.listen.empty() || settings.listen != ServerSettings().listen) throw;
      settings.listen = "127.0.0.1:0";
    }
  }
}

void work_or_end_process(const std::stop_token& stop, Agent& agent) {
  try {
    agent.work(stop, stop);
  } catch (const std::exception& error) {
    std::cerr << "archgrid: " << for_console(error.what()) << '\n';
    std::_Exit(exit_code_of(Verdict::incomplete));
  }
}

}  // namespace

void LocalRunOptions::add_to(const CommandLine& command) {
  matrix.add_to(command);
  follow.add_json_flag(command);
  command.option("--data", follow.data, "Where results are kept; by default ~/.local/share/archgrid/local");
  command.flag("--install-toolkits", install_toolkits,
               "First install the toolkits and compilers that the cells need and this host lacks");
  host.add_to(command);
}

int run_locally(LocalRunOptions options, const Matrix& matrix, const fs::path& pack_folder) {
  log_only_warnings();
  auto agent_settings = options.host.agent_settings();
  if (!agent_settings.steps.isolation)
    agent_settings.steps.passed_variables.emplace_back("*");  // the user's own code, in their own shell
  if (agent_settings.images.allowed.empty()) agent_settings.images.allowed = {normalise_image_pattern("*")};
  agent_settings.sources.carried_builds = CarriedBuilds::all;
  if (!pack_folder.empty()) agent_settings.name += ", packing";  // or the cards that it has had would be missed
  if (options.install_toolkits)
    install_toolkits_for(make_plan(matrix, options.matrix.selection), agent_settings,
                         [](std::string_view text) { std::cerr << text; });
  // With one host, nothing is gained by waiting for a card to return.
  ServerSettings server_settings{
      .data = options.follow.data.empty() ? local_data_folder() : fs::path(options.follow.data),
      .card_wait = Milliseconds(0),
      .local_host = agent_settings.name,
      .artifact_age = Milliseconds(0),
      .packs = !pack_folder.empty()};
  options.follow.has_pages = options.serve || !options.listen.empty();
  if (!options.listen.empty()) server_settings.listen = options.listen;
  if (!options.follow.has_pages) server_settings.listen = "127.0.0.1:0";

  const auto stop = interruption();
  auto request = options.matrix.request(matrix);
  std::optional<Snapshot> snapshot;
  if (!matrix.source.starts_with(builtin_prefix)) {
    snapshot.emplace(options.matrix.path(), matrix, server_settings.data, agent_settings.work_root);
    for (const auto& warning : snapshot->warnings) std::cerr << "warning: " << for_console(warning) << '\n';
    request.source = snapshot->source;
    request.provenance = snapshot->provenance;
  }

  const WorkFolder scratch(agent_settings.work_root, random_work_folder_name());
  const auto spare_data = scratch.path() / "server";
  const auto server = start_server(options, server_settings, spare_data);
  options.follow.is_kept = server_settings.data != spare_data;
  agent_settings.server = {server->url(), server->process_token()};
  agent_settings.data = scratch.path() / "agent";
  agent_settings.cache_folder = fs::absolute(server_settings.data) / "cache";
  agent_settings.steps.hidden_paths.push_back(agent_settings.cache_folder);
  Agent agent(agent_settings, LocalRun{snapshot ? &*snapshot : nullptr, pack_folder});
  agent.register_host(stop);  // before the run, which would otherwise be placed by what this host had last time
  const std::jthread worker(work_or_end_process, std::ref(agent));

  const int exit_code = post_and_follow_run(agent_settings.server, "runs", encode(request), options.follow);
  // The steps of a run that was killed just before this one may have held their folder at its start.
  remove_abandoned_work_folders(agent_settings.work_root);
  if (options.follow.has_pages && !stop.stop_requested()) {
    std::cerr << formatted("Serving the matrix at {}/ until Ctrl-C.\n", server->url());
    wait_for_interruption();
  }
  return exit_code;
}

}  // namespace archgrid
