#include "agent/toolkits/agent_checkup.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include "agent/inventory/container_runtime.hpp"
#include "agent/surroundings/surroundings.hpp"
#include "core/base/json.hpp"
#include "core/base/release.hpp"
#include "core/base/version.hpp"
#include "core/model/messages.hpp"
#include "core/model/token.hpp"

namespace archgrid {
namespace {

constexpr std::int64_t gib = 1 << 30;

void check_disk(const AgentSettings& settings, AgentCheckup& checkup) {
  auto folder = settings.work_root;
  while (!is_present(folder)) folder = folder.parent_path();
  const auto free_bytes = static_cast<std::int64_t>(fs::space(folder).available);
  checkup.facts["disk"] = formatted("{} GiB free in {}", free_bytes / gib, folder.string());
  if (access(folder.c_str(), W_OK) != 0) {
    checkup.findings.push_back(
        {FindingKind::broken, formatted("this user cannot write to {}; choose another --work-root", folder.string())});
  } else if (free_bytes < 10 * gib) {
    checkup.findings.push_back(
        {FindingKind::warning,
         formatted("{} has less than 10 GiB free; make room, or choose another --work-root", folder.string())});
  }
}

/// A cell's toolkit is shown wherever it lies.
void check_hidden_path(const AgentSettings& settings, AgentCheckup& checkup) {
  const TemporaryFolder folder(settings.work_root);
  Command probe{
      .argv = {"/bin/sh", "-c", R"(for program; do [ -e "$program" ] || echo "${program%/*}"; done)", "probe"},
      .directory = folder.path(),
      .environment = Environment()};
  for (const auto& entry : path_folders()) {
    const auto programs = paths_matching(entry, "*");
    if (!programs.empty() && !is_present(entry / "nvcc") && !contains(probe.argv, programs.front()))
      probe.argv.push_back(programs.front());
  }
  const Surroundings sandbox(settings, {.work_folder = folder.path()});
  for (const auto& hidden : split(capture_process(sandbox.wrap(probe)).output, "\n")) {
    checkup.findings.push_back(
        {FindingKind::warning, formatted("the sandbox hides {}, which is on PATH; if steps need its programs, add "
                                         "--share with that folder and what they use",
                                         hidden)});
  }
}

void check_images(const AgentSettings& settings, AgentCheckup& checkup) {
  const auto& allowed = settings.images.allowed;
  const auto runtime = find_container_runtime(settings.images);
  checkup.facts["images"] = allowed.empty() ? "none is allowed" : join(allowed, ", ");
  if (runtime) checkup.facts["images"] += formatted("; {} would run them", runtime->program.string());
  if (!runtime && !allowed.empty())
    checkup.findings.push_back(
        {FindingKind::missing, name_of(settings.images.runtimes.front()) + ", for the allowed images"});
}

void check_isolation(const AgentSettings& settings, AgentCheckup& checkup) {
  checkup.facts["isolation"] = formatted("{}{}", settings.steps.isolation ? "on" : "off",
                                         settings.steps.wrapper.empty() ? "" : ", with a wrapper");
  if (!settings.steps.isolation && settings.steps.wrapper.empty()) return;
  if (geteuid() == 0)
    checkup.findings.push_back(
        {FindingKind::warning, "an agent that runs as root is isolated less well; use an ordinary user"});
  try {
    prove_surroundings(settings);
    if (settings.steps.wrapper.empty()) check_hidden_path(settings, checkup);
  } catch (const std::runtime_error& error) {
    checkup.findings.push_back({FindingKind::broken, error.what()});
  }
}

/// The variable that libcurl will follow, unless no_proxy exempts the server.
std::string proxy_variable(const std::string& url) {
  if (is_loopback_url(url)) return {};
  const bool is_tls = url.starts_with("https:");
  for (const char* name :
       {is_tls ? "https_proxy" : "http_proxy", is_tls ? "HTTPS_PROXY" : "http_proxy", "all_proxy", "ALL_PROXY"}) {
    if (!environment_value(name).empty()) return name;
  }
  return {};
}

void check_clock(const Json& health, AgentCheckup& checkup) {
  if (!health.contains("time_ms")) return;
  const auto offset_s = (unix_time_ms() - required_field<std::int64_t>(health, "time_ms")) / 1000;
  checkup.facts["clock"] = formatted("{} s {} the server's", std::abs(offset_s), offset_s < 0 ? "behind" : "ahead of");
  if (std::abs(offset_s) < 60) return;
  checkup.findings.push_back({FindingKind::warning,
                              "this host's clock is " + checkup.facts["clock"] + ", which upsets certificates and make",
                              "sudo timedatectl set-ntp true"});
}

void check_release(const Json& health, AgentCheckup& checkup) {
  const auto release = required_field<std::string>(health, "release");
  const auto age = compare_versions(release_version(), release);
  const bool can_talk = required_field<int>(health, "protocol") == protocol_version;
  if (age == 0 && can_talk) return;
  checkup.findings.push_back({can_talk ? FindingKind::warning : FindingKind::broken,
                              formatted("the server is archgrid {} and this is {}; upgrade the {}", release,
                                        release_version(), age > 0 ? "server" : "agent")});
}

void check_token(const ServerAccess& server, AgentCheckup& checkup) {
  if (server.token.empty()) return;
  try {
    const auto token = decode<Token>(ApiClient(server, Milliseconds(0)).get("identity"));
    checkup.facts["token"] = formatted("number {}, with the role '{}'", token.id, name_of(token.role));
  } catch (const ApiRefusal& refusal) {
    if (refusal.status() != 404)  // an older server cannot tell
      checkup.findings.push_back(
          {FindingKind::broken, formatted("{}; get a new invitation, and join again", refusal.what())});
  }
}

void check_server(const ServerAccess& server, AgentCheckup& checkup) {
  static const RE2 password("[^/]*@");
  const auto proxy = proxy_variable(server.url);
  auto proxy_url = environment_value(proxy.c_str());
  RE2::Replace(&proxy_url, password, "");
  checkup.facts["proxy"] =
      proxy.empty() ? "none" : formatted("{} from {}, unless no_proxy names the server", proxy_url, proxy);
  const auto fail = [&](const std::string& problem, const std::string& advice) {
    checkup.findings.push_back({FindingKind::broken, formatted("{}: {}; {}", server.url, problem, advice)});
  };
  try {
    const auto answer = HttpClient().send({.url = server.url + "/healthz",
                                           .timeout = std::chrono::seconds(15),
                                           .ca_certificates = server.ca_certificates,
                                           .pinned_key = server.pinned_key});
    const auto health = Json::parse(answer.body, nullptr, false);
    if (!health.contains("release"))
      return fail(formatted("status {}: {}", answer.status, shortened(trim(answer.body), 100)),
                  "check the URL and its path");
    checkup.facts["server"] = formatted("{}, archgrid {}", server.url, required_field<std::string>(health, "release"));
    check_clock(health, checkup);
    check_release(health, checkup);
    check_token(server, checkup);
  } catch (const UntrustedServer& error) {
    fail(error.what(), "check this host's clock, and give a private authority's certificate with --ca-file");
  } catch (const NetworkError& error) {
    fail(error.what(),
         proxy.empty() ? "check that the server runs, and any firewall; if this network needs a proxy, set https_proxy"
                       : formatted("check {}, or add the server to no_proxy", proxy));
  }
}

}  // namespace

AgentCheckup check_agent(const AgentSettings& settings) {
  AgentCheckup checkup;
  check_disk(settings, checkup);
  check_isolation(settings, checkup);
  check_images(settings, checkup);
  if (!settings.server.url.empty()) check_server(settings.server, checkup);
  return checkup;
}

}  // namespace archgrid
