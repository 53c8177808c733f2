#include "cli/local_run.hpp"

#include <iostream>
#include <thread>

#include "agent/agent.hpp"
#include "agent/folders/kept_folders.hpp"
#include "agent/folders/work_folder.hpp"
#include "agent/toolkits/plan_toolkits.hpp"
#include "cli/interruption.hpp"
#include "cli/output/run_text.hpp"
#include "cli/output/status_line.hpp"
#include "core/base/console.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/memory.hpp"
#include "core/base/terminal_text.hpp"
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

std::string kept_folders_text(const Run& run, const KeptFolders& kept) {
  std::string text;
  for (const auto& cell : run.cells) {
    for (const auto& folder : kept.of_cell(cell.id))
      text += formatted("Kept for {}: {}\n", cell_label(run, cell), folder.string());
  }
  return for_console(plain_text(text));
}

}  // namespace

void LocalRunOptions::add_place_options(const CommandLine& command) {
  matrix.add_to(command);
  command.option("--data", follow.data, "Where results are kept; by default ~/.local/share/archgrid/local");
  command.flag("--install-toolkits", install_toolkits,
               "First install the toolkits and compilers that the cells need and this host lacks");
  host.add_to(command);
}

void LocalRunOptions::add_to(const CommandLine& command) {
  add_place_options(command);
  follow.add_json_flag(command);
  follow.add_verbose_flag(command);
}

void LocalRunOptions::add_keep_flag(const CommandLine& command) {
  command.flag("--keep", keep, "Keep each cell's work folder, and print its path");
}

fs::path LocalRunOptions::data_folder() const {
  return follow.data.empty() ? local_data_folder() : fs::path(follow.data);
}

AgentSettings LocalRunOptions::agent_settings() const {
  auto settings = host.agent_settings();
  if (!settings.steps.isolation)
    settings.steps.passed_variables.emplace_back("*");  // the user's own code, in their own shell
  if (settings.images.allowed.empty()) settings.images.allowed = {normalise_image_pattern("*")};
  // Cells that share a build take turns at its path, so none of them could keep it.
  settings.sources.carried_builds = keep ? CarriedBuilds::off : CarriedBuilds::all;
  return settings;
}

void LocalRunOptions::lend_cache(AgentSettings& settings, const fs::path& data) const {
  const auto folder = fs::absolute(data) / "cache";
  settings.steps.hidden_paths.push_back(folder);
  // What the cache holds serves only the path that it was built at, and a kept folder's is new.
  if (!keep) settings.cache_folder = folder;
}

std::unique_ptr<Snapshot> LocalRunOptions::take_snapshot(const Matrix& parsed_matrix, const fs::path& work_root) const {
  if (parsed_matrix.source.starts_with(builtin_prefix)) return nullptr;
  auto snapshot = std::make_unique<Snapshot>(matrix.path(), parsed_matrix, data_folder(), work_root);
  for (const auto& warning : snapshot->warnings) std::cerr << "warning: " << for_console(warning) << '\n';
  return snapshot;
}

void install_missing_toolkits(const Plan& plan, const AgentSettings& settings) {
  with_status_line("Getting the toolkits and compilers", [&](StatusLine& status) {
    install_toolkits_for(plan, settings, [&](std::string_view text) { status.say(text); });
  });
}

int run_locally(LocalRunOptions options, const Matrix& matrix, const fs::path& pack_folder) {
  log_only_warnings();
  share_freed_memory();
  auto agent_settings = options.agent_settings();
  if (!pack_folder.empty()) agent_settings.name += ", packing";  // or the cards that it has had would be missed
  if (options.install_toolkits) install_missing_toolkits(make_plan(matrix, options.matrix.selection), agent_settings);
  // With one host, nothing is gained by waiting for a card to return.
  ServerSettings server_settings{.data = options.data_folder(),
                                 .card_wait = Milliseconds(0),
                                 .local_host = agent_settings.name,
                                 .artifact_age = Milliseconds(0),
                                 .packs = !pack_folder.empty()};
  options.follow.has_pages = options.serve || !options.listen.empty();
  if (!options.listen.empty()) server_settings.listen = options.listen;
  if (!options.follow.has_pages) server_settings.listen = "127.0.0.1:0";

  const auto stop = interruption();
  auto request = options.matrix.request(matrix);
  const auto snapshot = options.take_snapshot(matrix, agent_settings.work_root);
  if (snapshot) {
    request.source = snapshot->source;
    request.provenance = snapshot->provenance;
  }

  const WorkFolder scratch(agent_settings.work_root, random_work_folder_name());
  const auto spare_data = scratch.path() / "server";
  const auto server = start_server(options, server_settings, spare_data);
  options.follow.is_kept = server_settings.data != spare_data;
  agent_settings.server = {server->url(), server->process_token()};
  agent_settings.data = scratch.path() / "agent";
  options.lend_cache(agent_settings, server_settings.data);
  KeptFolders kept;
  Agent agent(agent_settings, LocalRun{snapshot.get(), pack_folder, options.keep ? &kept : nullptr});
  agent.register_host(stop);  // before the run, which would otherwise be placed by what this host had last time
  const std::jthread worker(work_or_end_process, std::ref(agent));

  if (options.keep) {
    options.follow.on_printed = [&](const Run& run) {
      (options.follow.json ? std::cerr : std::cout) << kept_folders_text(run, kept) << std::flush;
    };
  }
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
