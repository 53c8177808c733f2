#include "server/github/remote.hpp"

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "core/matrix/document.hpp"
#include "core/model/source.hpp"
#include "process/git.hpp"

namespace archgrid {
namespace {

Command remote_command(const GithubSettings& github, const RepositoryRule& rule, const fs::path& folder,
                       const Strings& arguments) {
  auto command = git_command(folder, arguments);
  command.timeout = std::chrono::minutes(2);
  auto& environment = command.environment;
  environment["GIT_ALLOW_PROTOCOL"] = "https:ssh:file";
  if (github.name_of_repository(rule.repository).empty()) return command;
  if (!github.ca_file.empty()) environment["GIT_SSL_CAINFO"] = github.ca_file;
  if (!github.token_file.empty()) add_git_password(command, github.url, "x-access-token", github.token());
  return command;
}

}  // namespace

RemoteRefs list_remote_refs(const GithubSettings& github, const RepositoryRule& rule, const std::stop_token& stop) {
  constexpr std::string_view peeled = "^{}";
  RemoteRefs refs;
  const auto listing =
      run_git(remote_command(github, rule, "/",
                             {"ls-remote", "--symref", "--", rule.url, "HEAD", "refs/heads/*", "refs/tags/*"}),
              stop);
  for (const auto& line : split(listing, "\n")) {
    auto words = split(line, " \t");
    if (words.size() == 3 && words[0] == "ref:" && words[2] == "HEAD") refs.default_branch = words[1];
    if (words.size() != 2 || !(words[1].starts_with("refs/heads/") || words[1].starts_with("refs/tags/"))) continue;
    // An annotated tag's commit follows the tag itself.
    if (words[1].ends_with(peeled)) words[1].resize(words[1].size() - peeled.size());
    refs.commits[words[1]] = words[0];
  }
  return refs;
}

std::string fetch_matrix_text(const GithubSettings& github, const RepositoryRule& rule, const std::string& commit,
                              const std::string& path, const std::stop_token& stop) {
  const TemporaryFolder folder;
  const auto git = [&](const Strings& arguments) {
    return run_git(remote_command(github, rule, folder.path(), arguments), stop);
  };
  git(git_init_for(commit));
  git({"remote", "add", "--", "origin", rule.url});
  git({"fetch", "--quiet", "--depth=1", "--no-tags", "--filter=blob:none", "--", "origin", commit});
  const auto name = commit + ":" + fs::path(path).lexically_normal().string();
  const auto id = ask_git(folder.path(), {"rev-parse", "--verify", "--quiet", name});
  if (!id) throw InputError(formatted("commit {:.12} has no {}", commit, shortened(path, 200)));
  if (git({"cat-file", "-t", *id}) != "blob\n" ||
      std::cmp_greater(parse_integer(trim(git({"cat-file", "-s", *id}))).value(), max_document_bytes))
    throw InputError(formatted("{} of commit {:.12} is not a file of at most 1 MiB", shortened(path, 200), commit));
  return git({"cat-file", "blob", *id});
}

}  // namespace archgrid
