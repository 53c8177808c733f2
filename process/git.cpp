#include "process/git.hpp"

#include "core/base/format.hpp"

namespace archgrid {

Command git_command(const fs::path& folder, const Strings& arguments) {
  Command command{.argv = {"git"}, .directory = folder, .timeout = std::chrono::hours(1)};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  for (const auto* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"})
    command.environment.erase(name);
  command.environment["GIT_TERMINAL_PROMPT"] = "0";
  command.environment["LC_ALL"] = "C";
  return command;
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
  throw std::runtime_error(
      formatted("git {} {}: {}", command.argv.at(1), answer.outcome.describe(), shortened(trim(answer.errors), 500)));
}

}  // namespace archgrid
