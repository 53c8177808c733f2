#include <re2/re2.h>

#include <memory>

#include "agent/carry/own_names.hpp"
#include "cli/commands/commands.hpp"
#include "cli/interruption.hpp"
#include "cli/notify_options.hpp"
#include "cli/options.hpp"
#include "cli/service_manager.hpp"
#include "core/base/format.hpp"
#include "core/base/log.hpp"
#include "core/base/memory.hpp"
#include "core/base/quantities.hpp"
#include "server/routes/router.hpp"
#include "server/server.hpp"

namespace archgrid {
namespace {

using std::chrono::seconds;

struct ServeOptions {
  ServerSettings settings;
  std::string config;
  std::string data;
  std::string tls_certificate;
  std::string tls_key;
  std::string repositories;
  std::string github_ca_file;
  std::string github_token_file;
  std::string webhook_secret_file;
  std::string artifact_disk = "20G";
  std::string keep_artifacts = "1d";
  std::string output_disk = "20G";
  std::string keep_outputs = "30d";
  NotifyOptions notify;
  std::int64_t lease_s = settings.lease / seconds(1);
  std::int64_t card_wait_s = settings.card_wait / seconds(1);
  std::int64_t idle_s = settings.idle_limit / seconds(1);
};

void check_public_url(ServerSettings& settings) {
  static const RE2 url(R"((https?://[\w.:\[\]-]+(?:/\w[\w.~-]*)*)/*)");
  if (settings.public_url.empty()) return;
  if (!RE2::FullMatch(std::string(settings.public_url), url, &settings.public_url))
    throw InputError(
        formatted("--public-url {}: expected a URL such as https://lab.example.org/archgrid", settings.public_url));
  // Otherwise a path could not show whether a proxy has removed the prefix.
  const auto prefix = settings.path_prefix() + "/";
  for (const auto& route : routes()) {
    if (prefix != "/" && (std::string(route.path) + "/").starts_with(prefix))
      throw InputError(
          formatted("--public-url: archgrid uses the path {} itself; choose another", settings.path_prefix()));
  }
}

void load_github(const ServeOptions& options, ServerSettings& settings) {
  static const RE2 url(R"((https://[\w.:-]+)/*)");
  auto& github = settings.github;
  if (!RE2::FullMatch(lowercase(github.url), url, &github.url))
    throw InputError("--github-url: expected a URL such as https://github.example.org");
  github.ca_file = options.github_ca_file.empty() ? fs::path() : fs::absolute(options.github_ca_file);
  if (!github.ca_file.empty()) github.ca_certificates = read_file(github.ca_file, 2 << 20);
  github.token_file = options.github_token_file;
  static_cast<void>(github.token());  // a bad file is better found now
  if (!options.webhook_secret_file.empty()) github.webhook_secret = read_word(options.webhook_secret_file);
  if (!options.repositories.empty()) github.rules = load_repository_rules(options.repositories);
  for (const auto& rule : github.rules) {
    if (rule.webhook && github.webhook_secret.empty())
      throw InputError("'webhook: on' needs --github-webhook-secret-file");
    if (rule.repository_id.empty()) continue;
    if (settings.public_url.empty())
      throw InputError("'repository-id' needs --public-url, which is the audience of OIDC tokens");
    if (github.name_of_repository(rule.repository).empty())
      throw InputError(formatted("{} has a repository-id, but is not on {}; set --github-url", rule.url, github.url));
  }
}

ServerSettings settings_of(const ServeOptions& options) {
  auto settings = options.settings;
  for (const auto& [name, value] : {std::pair{"--lease-seconds", options.lease_s},
                                    {"--idle-seconds", options.idle_s},
                                    {"--max-connections", settings.max_connections}}) {
    if (value == 0) throw InputError(formatted("{}: it must be at least 1", name));
  }
  settings.data = options.data;
  settings.tls_certificate = options.tls_certificate;
  settings.tls_key = options.tls_key;
  settings.lease = seconds(options.lease_s);
  settings.card_wait = seconds(options.card_wait_s);
  settings.idle_limit = seconds(options.idle_s);
  settings.artifact_bytes = parse_size("--artifact-disk", options.artifact_disk);
  if (settings.artifact_bytes == 0) settings.artifact_bytes = INT64_MAX;
  settings.artifact_age = parse_duration("--keep-artifacts", options.keep_artifacts);
  settings.output_bytes = parse_size("--output-disk", options.output_disk);
  if (settings.output_bytes == 0) settings.output_bytes = INT64_MAX;
  settings.output_age = parse_duration("--keep-outputs", options.keep_outputs);
  settings.machine_name = machine_name();
  check_public_url(settings);
  load_github(options, settings);
  options.notify.load(settings);
  return settings;
}

int serve(const ServeOptions& options) {
  const auto settings = settings_of(options);
  share_freed_memory();
  interruption();
  const Server server(settings);
  write_private_file(server_url_file(settings.data), settings.outside_url(server.url()));
  write_private_file(pinned_key_file(settings.data), settings.key_to_pin());
  log_info(formatted("listening on {}", server.url()));
  tell_systemd_ready();
  wait_for_interruption();
  return 0;
}

}  // namespace

void add_server_command(const CommandLine& root) {
  const auto options = std::make_shared<ServeOptions>();
  auto& settings = options->settings;
  const auto command = root.subcommand("server", "Hand out cells to agents, keep the results and serve the matrix");
  command.config_option(options->config);
  command.path_option("--data", options->data, "The folder for the database", CommandLine::Presence::required);
  command.option("--listen", settings.listen, "HOST:PORT; port 0 picks a free one");
  command.path_option("--tls-certificate", options->tls_certificate,
                      "Speak TLS, with this certificate and its chain, in PEM");
  command.path_option("--tls-key", options->tls_key, "The certificate's key");
  command.option("--public-url", settings.public_url, "The server's URL as others reach it, with any path prefix");
  command.option("--trusted-proxy", settings.trusted_proxies,
                 "The IP address of a proxy whose X-Forwarded-For is true");
  command.flag("--private-projects", settings.private_projects, "Make new projects private");
  command.path_option("--repositories", options->repositories,
                      "A YAML list of repositories to let in from GitHub, or to follow");
  command.option("--github-url", settings.github.url, "For GitHub Enterprise");
  command.path_option("--github-ca-file", options->github_ca_file, "The certificate of its private authority");
  command.path_option("--github-token-file", options->github_token_file,
                      "Holds a token for statuses, comments and approvals");
  command.path_option("--github-webhook-secret-file", options->webhook_secret_file,
                      "Holds the secret that webhooks are signed with");
  options->notify.add_to(command);
  command.option("--keep-logs-days", settings.keep_logs_days, "Remove older logs, except of tags and latest results");
  command.option("--keep-runs-days", settings.keep_runs_days, "Remove older runs, with the same exceptions");
  command.option("--artifact-disk", options->artifact_disk, "The most disk for carried builds; 0 for no limit");
  command.option("--keep-artifacts", options->keep_artifacts,
                 "How long a carried build outlasts its making, once it is tested");
  command.option("--output-disk", options->output_disk, "The most disk for cells' outputs; 0 for no limit");
  command.option("--keep-outputs", options->keep_outputs, "How long cells' outputs are kept");
  command.option("--max-connections", settings.max_connections, "More are refused");
  command.option("--idle-seconds", options->idle_s, "How long a connection may wait before it sends a request");
  command.option("--lease-seconds", options->lease_s, "How long an agent may be silent before its cell is taken back");
  command.option("--card-wait-seconds", options->card_wait_s,
                 "How long a cell waits for a missing card or host before 'error'");
  command.example("Try a server that only this machine can reach",
                  "archgrid server --data archgrid-data --listen 127.0.0.1:8080");
  command.example("Take the options from a file", "archgrid server --config server.yml");
  command.on_run([options] { return serve(*options); });
}

}  // namespace archgrid
