#include "cli/options.hpp"

#include <pwd.h>
#include <re2/re2.h>
#include <unistd.h>

#include <iostream>
#include <memory>

#include "agent/cards/lending.hpp"
#include "agent/carry/own_names.hpp"
#include "agent/inventory/host_environment.hpp"
#include "agent/jobs/cell_company.hpp"
#include "cli/github/job.hpp"
#include "core/base/console.hpp"
#include "core/base/digest.hpp"
#include "core/base/json.hpp"
#include "core/base/quantities.hpp"
#include "core/base/secret_masker.hpp"
#include "core/matrix/bundled.hpp"
#include "core/matrix/cell_keys.hpp"
#include "core/model/image.hpp"
#include "server/routes/router.hpp"

namespace archgrid {

namespace {

ImagePolicy image_policy(const HostOptions& options) {
  ImagePolicy policy;
  policy.folder = fs::absolute(user_data_folder() / "images");
  for (const auto& pattern : options.allowed_images) policy.allowed.push_back(normalise_image_pattern(pattern));
  const auto& runtime = options.container_runtime;
  if (runtime.empty()) return policy;
  if (!contains(all_names<ContainerRuntime>(), runtime))
    throw InputError(formatted("--container-runtime {}: {}", shortened(runtime, 40),
                               suggest_word(runtime, all_names<ContainerRuntime>())));
  policy.runtimes = {from_name<ContainerRuntime>(runtime)};
  return policy;
}

std::string user_name() {
  if (geteuid() == 0 && !environment_value("SUDO_USER").empty()) return environment_value("SUDO_USER");
  const passwd* user = getpwuid(geteuid());
  return user != nullptr ? user->pw_name : formatted("user {}", geteuid());
}

bool names_server(const ServerOrDataOptions& options) {
  if (!options.server.url.empty() && !options.data.empty()) throw InputError("give --server or --data, not both");
  return !options.server.url.empty();
}

/// Answers calls from a data folder, whether or not a server is using it.
class FolderApi {
 public:
  explicit FolderApi(const std::string& data) : context_({.data = enter(data)}) {}

  std::string call(const std::string& method, const std::string& path, const std::string& body) {
    const auto response = answer_in_process(context_, caller_, method, "/api/v1/" + path, body);
    if (response.status < 400) return response.body;
    const auto reason = required_field<std::string>(parse_json(response.body), "error");
    if (response.status >= 500) throw std::runtime_error(reason);
    throw InputError(reason);
  }

 private:
  static fs::path enter(const std::string& data) {
    auto folder = data.empty() ? local_data_folder() : fs::path(data);
    if (!fs::is_directory(folder)) throw InputError("there is no data folder " + folder.string());
    become_owner_of(folder);
    return folder;
  }

  // Named first, while this is still the user who called.
  const Caller caller_ = Caller::with_every_right(user_name() + " on the server's machine");
  Context context_;
};

int cells_ahead_of(const std::string& text) {
  constexpr int most = 64;
  if (text == "auto") return usual_cells_ahead(usable_cores(), host_memory_bytes());
  const auto count = parse_integer(text);
  if (!count || *count < 0 || *count > most)
    throw InputError(formatted("--build-ahead {}: give 'auto', or a number from 0 to {}", shortened(text, 40), most));
  return static_cast<int>(*count);
}

}  // namespace

void MatrixOptions::add_to(const CommandLine& command) {
  command.option("file", file, "A matrix file, or builtin:NAME; for 'run', also a bundle");
  command.option("--only", selection.only, "Only the cells with KEY=VALUE; repeat it to name more keys or values");
  command.option("--subset", selection.subset, "Only the cells of one of the file's subsets");
  command.option("--arch", selection.arch, "The target that stands in for 'arch: native'");
  command.flag("--no-reuse", selection.no_reuse, "Compile everything anew, whatever the hosts have kept");
  const auto take_mode = [this](const std::string& word) {
    selection.rehearse = from_name<RehearseMode>(canonical_value("rehearse", word));
  };
  command.flag_with_word("--rehearse", "on", take_mode,
                         "Run the tests of cells whose card no host has on another card; also =warn or =off");
}

Matrix MatrixOptions::load() const {
  auto matrix = parse_matrix(
      file.starts_with(builtin_prefix) ? std::string(bundled_matrix(file)) : read_file(file, max_document_bytes), file);
  make_plan(matrix, selection);
  for (const auto& warning : matrix.warnings) std::cerr << "warning: " << for_console(warning) << '\n';
  return matrix;
}

fs::path MatrixOptions::path() const {
  return fs::canonical(fs::absolute(file).parent_path()) / fs::path(file).filename();
}

RunRequest MatrixOptions::request(const Matrix& matrix) const {
  return {random_hex(16), Source{.matrix_path = fs::path(file).filename()}, matrix.canonical_text, selection};
}

void ServerOptions::add_to(const CommandLine& command, CommandLine::Presence presence) {
  add_address_to(command, presence);
  command.path_option("--token-file", token_file, "A file that holds the token; without it, ARCHGRID_TOKEN is used");
}

void ServerOptions::add_address_to(const CommandLine& command, CommandLine::Presence presence) {
  command.option("--server", url, "The server's URL", presence);
  command.path_option("--ca-file", ca_file, "The certificate of a private authority to trust; or ARCHGRID_CA_FILE");
  command.option("--pinned-key", pinned_key, "Trust the server that has this key, which 'archgrid invite' prints");
  command.flag("--allow-plain-http", allow_plain_http, "Send the token without TLS; or ARCHGRID_ALLOW_PLAIN_HTTP=1");
}

ServerAccess ServerOptions::access() const {
  static const RE2 address(R"((https?://[^/\s?#]+[^\s?#]*?)/*)");
  static const RE2 one_word(R"(\x{FEFF}?\s*([!-~]*)\s*)");
  ServerAccess access;
  if (!RE2::FullMatch(url, address, &access.url)) {
    throw InputError(formatted("--server {}: expected a URL such as http://127.0.0.1:8080", shortened(url, 200)));
  }
  if (!RE2::FullMatch(token_file.empty() ? environment_value("ARCHGRID_TOKEN") : read_file(token_file, 1 << 20),
                      one_word, &access.token)) {
    throw InputError(
        formatted("{} must hold only the token, in UTF-8", token_file.empty() ? "ARCHGRID_TOKEN" : token_file));
  }
  if (const auto file = ca_file.empty() ? environment_value("ARCHGRID_CA_FILE") : ca_file; !file.empty()) {
    const auto text = read_file(file, 2 << 20);
    const auto start = text.find("-----BEGIN CERTIFICATE-----");
    if (start == std::string::npos) throw InputError(formatted("{} holds no certificate in PEM", file));
    access.ca_certificates = text.substr(start);
  }
  // curl would take anything else for a file's name.
  if (static const RE2 pin("(sha256//[A-Za-z0-9+/]{43}=)?"); !RE2::FullMatch(pinned_key, pin))
    throw InputError("--pinned-key: expected sha256// and 44 characters, as 'archgrid invite' prints it");
  access.pinned_key = pinned_key;
  access.allows_plain_http = allow_plain_http || environment_value("ARCHGRID_ALLOW_PLAIN_HTTP") == "1";
  use_job_identity(access);
  return access;
}

Milliseconds patience_for(Outage outage) {
  if (outage == Outage::restart) return std::chrono::minutes(10);
  return std::chrono::seconds(outage == Outage::brief ? 15 : 0);
}

void ServerOrDataOptions::add_to(const CommandLine& command) {
  server.add_to(command, CommandLine::Presence::optional);
  command.path_option("--data", data, "A data folder, instead of a server");
}

std::string ServerOrDataOptions::call(const std::string& method, const std::string& path,
                                      const std::string& body) const {
  if (!names_server(*this)) return FolderApi(data).call(method, path, body);
  ApiClient api(server.access(), patience_for(Outage::none));
  return method == "GET" ? api.get(path) : api.post(path, body);
}

ApiReader ServerOrDataOptions::reader(Outage outage) const {
  if (!names_server(*this)) {
    const auto folder = std::make_shared<FolderApi>(data);
    return [folder](const std::string& path) { return folder->call("GET", path, {}); };
  }
  const auto api = std::make_shared<ApiClient>(server.access(), patience_for(outage));
  if (outage == Outage::restart) api->doubt_foreign_refusals();
  return [api](const std::string& path) { return api->get(path); };
}

void ServerOrDataOptions::require_either() const {
  if (server.url.empty() && data.empty())
    throw InputError("give --data, the server's data folder, or --server with an admin's token");
}

void HostOptions::add_to(const CommandLine& command) {
  command.path_option("--toolkit-path", toolkit_paths, "A toolkit's root or nvcc, preferred to those found");
  command.option("--label", labels, "Something that this host has, for a cell's 'needs'");
  command.path_option("--work-root", work_root, "The folder in which cells are built");
  command.option("--card", cards, "A card to use, by index or UUID, or 'none'; by default all");
  command.flag("--share-cards", share_cards, "Run tests on a card that other programs are using, rather than wait");
  command.option("--card-wait", card_wait, "How long tests wait for a card that others are using, before 'error'");
  command.option("--cores", cores, "How many cores to use; by default all");
  command.option("--build-ahead", build_ahead, "How many isolated cells may be built before their tests can start");
  command.option("--disk", disk, "The most disk to use, such as 50G; 0 for no limit");
  command.flag("--isolation", isolation, "Run steps in a bubblewrap sandbox");
  command.option("--network", network, "Which isolated steps reach the network: on, off, or only trusted code's");
  command.path_option("--share", shared_paths, "A folder or file that isolated steps may read");
  command.option("--wrapper", wrapper, R"(A shell command that runs each step, which is "$@", as in a container)");
  command.option("--allow-image", allowed_images,
                 "A registry or an image that cells may run in, such as 'ghcr.io/my-lab/*'");
  command.option("--container-runtime", container_runtime,
                 "podman, docker or apptainer; by default the first that is installed");
  command.option("--pass-env", passed_variables,
                 "A variable of this environment that trusted steps get; * is a wildcard");
  command.option("--secret", secrets, "The same, and its value is masked in logs");
}

AgentSettings HostOptions::agent_settings() const {
  if (!contains(all_names<Network>(), network))
    throw InputError(
        formatted("--network {}: {}", shortened(network, 40), suggest_word(network, all_names<Network>())));
  AgentSettings settings{.name = machine_name(),
                         .work_root = fs::absolute(work_root),
                         .disk_bytes = disk.empty() ? 0 : parse_size("--disk", disk),
                         .labels = labels,
                         .toolkit_paths = toolkit_paths};
  settings.steps = {.isolation = isolation,
                    .network = from_name<Network>(network),
                    .wrapper = wrapper,
                    .passed_variables = passed_variables};
  settings.images = image_policy(*this);
  settings.cards.shares_cards = share_cards;
  settings.cards.longest_wait = parse_duration("--card-wait", card_wait);
  for (const auto& path : shared_paths) {
    if (!is_present(path)) throw InputError("--share: there is nothing at " + path);
    settings.steps.shared_paths.push_back(fs::absolute(path));
  }
  for (const auto& name : secrets) {
    if (name.find('=') != std::string::npos)
      throw InputError("--secret takes only the name of a variable, which holds the value");
    const auto& value = settings.steps.secrets[name] = environment_value(name.c_str());
    if (value.empty() || SecretMasker({value}).mask(value) == value)
      throw InputError(
          formatted("--secret {}: set this variable, to at least {} characters", name, SecretMasker::min_bytes));
  }
  lend_only_cards(cards);
  lend_only_cores(cores);
  settings.cells_ahead = cells_ahead_of(build_ahead);
  return settings;
}

void check_output_file(std::string_view option, const fs::path& file, const fs::path& input) {
  const auto refuse = [&](const char* reason) {
    throw InputError(formatted("{} {}: {}", option, file.string(), reason));
  };
  if (fs::is_directory(file)) refuse("that is a folder");
  if (resolved(file) == resolved(input)) refuse("that would overwrite the input");
  if (access(fs::absolute(file).parent_path().c_str(), W_OK) != 0)
    refuse("its folder is missing, or cannot be written to");
}

fs::path local_data_folder() { return user_data_folder() / "local"; }

}  // namespace archgrid
