#include "agent/source/large_files.hpp"

#include <re2/re2.h>

#include "agent/inventory/install_commands.hpp"
#include "core/base/format.hpp"

namespace archgrid {

Command without_large_files(Command command) {
  for (const auto* name : {"filter.lfs.process", "filter.lfs.smudge", "filter.lfs.clean"})
    add_git_setting(command, name, "");
  add_git_setting(command, "filter.lfs.required", "false");
  return command;
}

std::optional<HostLack> fetch_large_files(const GitAccess& git, const fs::path& checkout, const fs::path& store) {
  // .lfsconfig may name any server.
  static const RE2 endpoint_line(R"((?m)^Endpoint=(\S+?)(?:/info/lfs/?)? \(auth=)", RE2::Latin1);
  const auto lack = [](const std::string& why) { return "the files in Git LFS are only pointers: " + why; };
  if (git.run(checkout, {"ls-files", "--", ":(attr:filter=lfs)"}).empty()) return std::nullopt;

  const auto settings = capture_process(git.for_files(checkout, {"lfs", "env"}));
  if (!settings.outcome.succeeded()) return HostLack{lack("this host lacks git-lfs"), install_command_of("git-lfs")};
  std::string endpoint;
  if (!RE2::PartialMatch(settings.output, endpoint_line, &endpoint) || !git.may_follow(endpoint)) {
    return HostLack{.reason = lack(formatted("this host does not fetch from '{}'", shortened(endpoint, 200))),
                    .advice = "Give .lfsconfig an https address."};
  }
  try {
    git.run(git.for_files(checkout, {"lfs", "install", "--local", "--skip-repo"}), endpoint);
    auto pull = git.for_files(checkout, {"lfs", "pull", "origin"}, endpoint);
    pull.environment.erase("GIT_LFS_SKIP_SMUDGE");
    // As an option, it would also reach the other side of a file:// address. Steps cannot write there.
    git.run(checkout, {"config", "--local", "lfs.storage", store});
    git.run(pull, endpoint);
    git.run(checkout, {"config", "--local", "--unset", "lfs.storage"});
    return std::nullopt;
  } catch (const LackingHost& refusal) {
    return HostLack{.reason = lack(refusal.what()), .advice = refusal.lack().advice};
  } catch (const std::runtime_error& error) {
    return HostLack{.reason = lack(error.what()), .advice = "Check that 'git lfs pull' works in a fresh clone."};
  }
}

}  // namespace archgrid
