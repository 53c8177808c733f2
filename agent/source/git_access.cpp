#include "agent/source/git_access.hpp"

#include <re2/re2.h>

#include "agent/base/host_lack.hpp"
#include "agent/base/refused_work.hpp"
#include "agent/source/git_credentials.hpp"
#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/model/source.hpp"

namespace archgrid {
namespace {

std::string transport_of(const std::string& url) {
  const auto scheme_end = url.find("://");
  if (scheme_end != std::string::npos) return lowercase(url.substr(0, scheme_end));
  return url.find(':') < url.find('/') ? "ssh" : "file";
}

/// A checkout's origin is often an ssh address, of a repository that https serves too.
std::string url_to_fetch(const std::string& url, const SourcePolicy& policy) {
  const auto transport = transport_of(url);
  const bool is_allowed = contains(policy.allowed_transports, transport);
  if (transport == "ssh" && contains(policy.allowed_transports, "https")) {
    const auto host = split(normalise_repository(url), "/:").front();
    const bool has_token =
        !policy.git_credentials.empty() && load_git_credentials(policy.git_credentials).contains(host);
    if (!is_allowed || has_token) return as_https(url);
  }
  if (is_allowed) return url;
  throw RefusedWork(formatted("this host does not fetch over {0}; its owner can add --allow-transport {0}", transport));
}

void allow_transports(Command& command, const Strings& transports) {
  command.environment["GIT_ALLOW_PROTOCOL"] = transports.empty() ? "none" : join(transports, ":");
}

}  // namespace

std::string as_https(const std::string& url) {
  static const RE2 ssh(R"((?:(?i:ssh)://(?:[\w.-]+@)?([\w.-]+)(?::\d+)?/|[\w.-]+@([\w.-]+):/?)(.+))");
  std::string url_host;
  std::string scp_host;
  std::string path;
  if (!RE2::FullMatch(url, ssh, &url_host, &scp_host, &path)) return url;
  return formatted("https://{}{}/{}", url_host, scp_host, path);
}

GitAccess::GitAccess(const SourcePolicy& policy, const std::string& repository, Trust trust, std::stop_token stop)
    : policy_(policy), url_(url_to_fetch(repository, policy)), trust_(trust), stop_(std::move(stop)) {}

std::string GitAccess::run(const fs::path& folder, const Strings& arguments) const {
  auto command = git_command(folder, arguments);
  allow_transports(command, {"file"});
  return run_git(command, stop_);
}

Command GitAccess::to_repository(const fs::path& folder, const Strings& arguments) const {
  auto command = git_command(folder, arguments);
  allow_transports(command, policy_.allowed_transports);
  offer_credential(command, url_);
  return command;
}

Command GitAccess::for_files(const fs::path& folder, const Strings& arguments, const std::string& url) const {
  auto command = git_command(folder, arguments);
  auto& environment = command.environment;
  allow_transports(command, transports_for_files());
  environment["GIT_LITERAL_PATHSPECS"] = "1";
  offer_credential(command, url);
  if (trust_ == Trust::trusted) return command;
  for (const auto* name : {"HOME", "XDG_CONFIG_HOME"}) environment[name] = "/nonexistent";
  for (const auto* name : {"GIT_CONFIG_GLOBAL", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"}) environment.erase(name);
  environment["GIT_CONFIG_NOSYSTEM"] = "1";
  environment["GIT_ASKPASS"] = "false";
  return command;
}

bool GitAccess::may_follow(const std::string& url) const { return contains(transports_for_files(), transport_of(url)); }

Strings GitAccess::transports_for_files() const {
  auto transports = policy_.allowed_transports;
  std::erase_if(transports, [&](const std::string& transport) {
    // Or a submodule could name the host's folders.
    return trust_ == Trust::trusted ? transport == "file" && transport_of(url_) != "file" : transport != "https";
  });
  return transports;
}

void GitAccess::offer_credential(Command& command, const std::string& url) const {
  if (trust_ != Trust::trusted || policy_.git_credentials.empty() || transport_of(url) != "https") return;
  try {
    if (!is_repository_allowed(url, policy_.allowed_repositories)) return;
  } catch (const InputError&) {
    return;  // such as a path with ".."
  }
  const auto host = split(normalise_repository(url), "/").front();
  const auto logins = load_git_credentials(policy_.git_credentials);
  if (const auto login = logins.find(host); login != logins.end())
    add_git_password(command, "https://" + host, login->second.user, login->second.token);
}

std::string GitAccess::run(const Command& command, const std::string& url) const {
  static const RE2 refusal(
      R"(could not read (Username|Password)|Authentication failed|Permission denied \(publickey|Repository not found|)"
      R"(returned error: 40[13]|Host key verification failed|credentials for \S+ not found)",
      RE2::Latin1);
  try {
    return run_git(command, stop_);
  } catch (const std::runtime_error& error) {
    if (!RE2::PartialMatch(error.what(), refusal)) throw;
    throw LackingHost(HostLack{
        .reason = formatted("this host may not read {}: {}", shortened(url, 200), error.what()),
        .advice = trust_ == Trust::trusted
                      ? "Give the agent --git-credentials FILE, with a line 'HOST TOKEN' whose token can read that "
                        "repository, and an --allow-repo that covers it."
                      : "A fork's run gets no credential. Once you have read the commit, push it to a branch."});
  }
}

}  // namespace archgrid
