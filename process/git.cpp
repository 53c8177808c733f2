#include "process/git.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "core/base/files.hpp"
#include "core/base/format.hpp"

namespace archgrid {

namespace {

Strings::const_iterator subcommand_of(const Command& command) {
  auto word = command.argv.begin() + 1;
  while (*word == "-c") word += 2;
  return word;
}

/// In a job with `container:`, the workspace is the runner's user's, and git refuses it to the container's.
void trust_workspace_of_job(Command& command) {
  const auto workspace = command.environment.find("GITHUB_WORKSPACE");
  struct stat status{};
  if (workspace == command.environment.end() || stat(workspace->second.c_str(), &status) != 0 ||
      status.st_uid == geteuid())
    return;
  command.environment["SUDO_UID"] = std::to_string(status.st_uid);  // the only way before git 2.38, and only for root
  if (stays_inside(fs::weakly_canonical(command.directory).lexically_relative(fs::canonical(workspace->second))))
    add_git_setting(command, "safe.directory", "*");
}

}  // namespace

Command git_command(const fs::path& folder, const Strings& arguments) {
  Command command{.argv = {"git"}, .directory = folder, .timeout = std::chrono::hours(1)};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  for (const auto* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_DEFAULT_HASH"})
    command.environment.erase(name);
  command.environment["GIT_TERMINAL_PROMPT"] = "0";
  command.environment["LC_ALL"] = "C";
  add_git_setting(command, "protocol.version", "2");  // the default since 2.26; only it serves any commit by its id
  trust_workspace_of_job(command);
  return command;
}

void add_git_setting(Command& command, const std::string& name, const std::string& value) {
  command.argv.insert(subcommand_of(command), {"-c", formatted("{}={}", name, value)});
}

void add_git_password(Command& command, const std::string& origin, const std::string& user,
                      const std::string& password) {
  command.environment["ARCHGRID_GIT_LOGIN"] = formatted("username={}\npassword={}", user, password);
  add_git_setting(command, "credential.helper", "");
  add_git_setting(command, formatted("credential.{}.helper", origin), R"(!f() { printenv ARCHGRID_GIT_LOGIN; }; f)");
}

Strings git_init_for(const std::string& commit) {
  // Only git 2.29 and later know the option, or SHA-256.
  if (commit.size() == 64) return {"init", "--quiet", "--bare", "--object-format=sha256"};
  return {"-c", "init.defaultObjectFormat=sha1", "init", "--quiet", "--bare"};
}

std::optional<std::string> ask_git(const fs::path& folder, const Strings& arguments) {
  auto answer = capture_process(git_command(folder, arguments));
  if (!answer.outcome.succeeded()) return std::nullopt;
  if (answer.output.ends_with('\n')) answer.output.pop_back();
  return std::move(answer.output);
}

std::string run_git(const Command& command, const std::stop_token& stop) {
  auto answer = capture_process(command, stop);
  if (answer.outcome.succeeded()) return std::move(answer.output);
  throw std::runtime_error(formatted("git {} {}: {}", *subcommand_of(command), answer.outcome.describe(),
                                     shortened(trim(answer.errors), 500)));
}

}  // namespace archgrid
