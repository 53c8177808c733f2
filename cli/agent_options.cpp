#include "cli/agent_options.hpp"

#include <unistd.h>

#include "agent/credential.hpp"
#include "agent/launchers/slurm_site.hpp"
#include "agent/source/git_credentials.hpp"
#include "core/base/format.hpp"
#include "core/base/quantities.hpp"

namespace archgrid {
namespace {

constexpr auto packaged_data = "/var/lib/archgrid-agent";

}  // namespace

void AgentOptions::add_to(const CommandLine& command) {
  command.config_option(config);
  server.add_to(command, CommandLine::Presence::optional);
  command.path_option("--data", data,
                      "The folder for the credential and git mirrors; by default ~/.local/share/archgrid/agent");
  command.option("--name", name, "By default the name of the join, or the machine's");
  command.option("--allow-repo", allowed_repositories,
                 "A repository whose code may run here, such as 'github.com/my-lab/*'");
  command.option("--allow-transport", allowed_transports,
                 "How git may fetch: https, ssh or file; by default all three");
  command.path_option("--git-credentials", git_credentials,
                      "A file with a line 'HOST TOKEN' for each host whose allowed repositories are private");
  command.flag("--allow-forks", allow_forks,
               "Also run commits that are on no branch of those repositories; needs --isolation");
  command.flag("--wait-for-join", wait_for_join,
               "Without a good credential, wait for 'archgrid join' rather than fail");
  command.option("--canary-interval", canary_interval, "How often a quarantined card is tried again");
  command.option("--carried-builds", carried_builds,
                 "Whose builds from other hosts are tested here: off, allowed projects', or all, with bundled suites'");
  command.path_option("--slurm", slurm_file, "A file that describes a Slurm cluster, on which cells then run");
  host.add_to(command);
}

AgentSettings AgentOptions::settings() const {
  auto settings = host.agent_settings();
  settings.data = agent_data_folder(data);
  settings.cache_folder = settings.data / "cache";
  settings.images.folder = settings.data / "images";
  // The other runtimes keep an image on the machine that pulled it.
  if (!slurm_file.empty()) settings.images.runtimes = {ContainerRuntime::apptainer};
  if (!server.url.empty()) settings.server = server.access();
  const auto credential = server.token_file.empty() ? load_credential(settings.data) : std::nullopt;
  if (credential && (server.url.empty() || settings.server.url == credential->server.url)) {
    auto joined = server;
    joined.url = credential->server.url;
    const auto chosen = joined.access();
    settings.server = credential->server;
    if (!chosen.ca_certificates.empty() || !chosen.pinned_key.empty()) {
      settings.server.ca_certificates = chosen.ca_certificates;
      settings.server.pinned_key = chosen.pinned_key;
    }
    settings.name = credential->host;
  }
  if (!name.empty()) settings.name = name;

  for (const auto& pattern : allowed_repositories)
    settings.sources.allowed_repositories.push_back(normalise_repository_pattern(pattern));
  for (const auto& transport : allowed_transports) {
    if (!contains(settings.sources.allowed_transports, transport))
      throw InputError(formatted("--allow-transport {}: {}", transport,
                                 suggest_word(transport, settings.sources.allowed_transports)));
  }
  if (!allowed_transports.empty()) settings.sources.allowed_transports = allowed_transports;
  if (allow_forks && !host.isolation) throw InputError("--allow-forks needs --isolation");
  settings.sources.allows_forks = allow_forks;
  settings.cards.canary_interval = parse_duration("--canary-interval", canary_interval);
  if (!contains(all_names<CarriedBuilds>(), carried_builds))
    throw InputError(formatted("--carried-builds {}: {}", shortened(carried_builds, 40),
                               suggest_word(carried_builds, all_names<CarriedBuilds>())));
  settings.sources.carried_builds = from_name<CarriedBuilds>(carried_builds);
  if (!slurm_file.empty()) load_slurm_site(slurm_file);  // so that `doctor` finds its mistakes too
  if (!git_credentials.empty()) {
    settings.sources.git_credentials = fs::absolute(git_credentials);
    load_git_credentials(git_credentials);  // a bad file is better found now
  }
  settings.steps.hidden_paths = {config, server.token_file, settings.sources.git_credentials};
  std::erase(settings.steps.hidden_paths, "");
  return settings;
}

AgentMode AgentOptions::mode() const {
  if (slurm_file.empty()) return Service();
  return Cluster{slurm_file};
}

fs::path agent_data_folder(const std::string& named) {
  if (!named.empty()) return fs::absolute(named);
  const bool is_service = geteuid() == 0 || environment_value("HOME") == packaged_data;
  return is_service && fs::is_directory(packaged_data) ? packaged_data : user_data_folder() / "agent";
}

bool is_packaged_agent_folder(const fs::path& folder) { return folder == packaged_data; }

}  // namespace archgrid
