#include "agent/source/commit_trust.hpp"

#include "core/base/format.hpp"
#include "core/model/source.hpp"
#include "process/git.hpp"

namespace archgrid {
namespace {

bool is_on_branch_or_tag(const fs::path& mirror, const std::string& commit) {
  return ask_git(mirror, {"rev-list", "--max-count=1", commit + "^{commit}", "--not",
                          formatted("--exclude={}", dependabot_branches), "--branches", "--tags",
                          formatted("--glob={}/*", deleted_branches), "--"}) == "";
}

/// In a checkout of its own, which has none of the user's settings and ignores the commits' attributes.
std::optional<std::string> merge_in_checkout(const fs::path& mirror, const std::string& base, const std::string& head) {
  const TemporaryFolder folder(mirror);
  const auto git = [&](const Strings& arguments) {
    auto command = git_command(folder.path(), arguments);
    for (const auto* name : {"HOME", "XDG_CONFIG_HOME"}) command.environment[name] = "/nonexistent";
    command.environment["GIT_CONFIG_NOSYSTEM"] = "1";
    for (const auto* name : {"user.name", "user.email"}) add_git_setting(command, name, "archgrid");
    return capture_process(command);
  };
  git({"clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", mirror, "."});
  write_file(folder.path() / ".git/info/attributes", "* -text -filter -ident !merge !working-tree-encoding\n");
  if (!git({"checkout", "--quiet", "--detach", base}).outcome.succeeded() ||
      !git({"merge", "--quiet", "--no-commit", "--no-ff", head}).outcome.succeeded())
    return std::nullopt;
  return std::string(trim(git({"write-tree"}).output));
}

/// The tree of their plain merge; empty if they conflict.
std::optional<std::string> merge_of(const fs::path& mirror, const std::string& base, const std::string& head) {
  const auto answer = capture_process(git_command(mirror, {"merge-tree", "--write-tree", "--no-messages", base, head}));
  if (answer.outcome.succeeded()) return std::string(trim(answer.output));
  constexpr int bad_usage = 129;  // as git says before 2.38
  return answer.outcome.code == bad_usage ? merge_in_checkout(mirror, base, head) : std::nullopt;
}

}  // namespace

bool is_trusted_commit(const fs::path& mirror, const std::string& commit) {
  if (is_on_branch_or_tag(mirror, commit)) return true;
  const auto lines = split(ask_git(mirror, {"rev-parse", commit + "^{tree}", commit + "^@"}).value_or(""), "\n");
  if (lines.size() != 3) return false;  // its tree and two parents
  return is_on_branch_or_tag(mirror, lines[1]) && is_on_branch_or_tag(mirror, lines[2]) &&
         merge_of(mirror, lines[1], lines[2]) == lines[0];
}

}  // namespace archgrid
