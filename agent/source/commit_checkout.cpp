#include "agent/source/commit_checkout.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/source/commit_order.hpp"
#include "agent/source/commit_trust.hpp"
#include "core/base/digest.hpp"
#include "core/base/format.hpp"
#include "process/git.hpp"

namespace archgrid {
namespace {

/// A checkout's origin is often an ssh address, of a repository that https serves too.
std::string url_to_fetch(const std::string& url, const Strings& allowed_transports) {
  const auto scheme_end = url.find("://");
  const auto transport = scheme_end == std::string::npos ? "ssh" : lowercase(url.substr(0, scheme_end));
  if (contains(allowed_transports, transport)) return url;
  if (transport == "ssh" && contains(allowed_transports, "https")) return "https://" + normalise_repository(url);
  throw RefusedWork(formatted("this host does not fetch over {0}; its owner can add --allow-transport {0}", transport));
}

struct Git {
  void run(const fs::path& folder, const Strings& arguments, const Strings& transports = {},
           const Environment& variables = {}) const {
    auto command = git_command(folder, arguments);
    command.environment["GIT_ALLOW_PROTOCOL"] = transports.empty() ? "none" : join(transports, ":");
    for (const auto& [name, value] : variables) command.environment[name] = value;
    run_git(command, stop);
  }

  std::stop_token stop;
};

/// Marks a mirror while git writes to it. After a loss of power it may hold stale locks or torn files, so it goes.
class MirrorUpdate {
 public:
  explicit MirrorUpdate(const fs::path& mirror) : mark_(mark_of(mirror)) {
    fs::create_directories(mirror);
    write_durable_file(mark_, "");
  }
  MirrorUpdate(const MirrorUpdate&) = delete;
  MirrorUpdate& operator=(const MirrorUpdate&) = delete;
  ~MirrorUpdate() {
    std::error_code ignored;
    fs::remove(mark_, ignored);
  }

  static fs::path mark_of(const fs::path& mirror) { return mirror / "archgrid-unfinished"; }

 private:
  fs::path mark_;
};

void make_mirror(const Git& git, const fs::path& mirror, const std::string& commit) {
  if (fs::exists(mirror / "HEAD") && !fs::exists(MirrorUpdate::mark_of(mirror))) return;
  fs::remove_all(mirror);
  const MirrorUpdate update(mirror);
  try {
    git.run(mirror,
            {"init", "--quiet", "--bare", commit.size() == 64 ? "--object-format=sha256" : "--object-format=sha1"});
    git.run(mirror, {"config", "core.fsync", "all"});
  } catch (const std::runtime_error&) {
    remove_folder(mirror);
    throw;
  }
}

void fetch_branches_and_tags(const Git& git, const fs::path& mirror, const std::string& url,
                             const Strings& transports) {
  git.run(mirror, {"fetch", "--quiet", "--prune", "--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"},
          transports);
}

void fill_mirror(const Git& git, const fs::path& mirror, const std::string& url, const Assignment& assignment,
                 const Strings& transports) {
  const auto& commit = assignment.source.digest;
  const auto has_commit = [&] { return ask_git(mirror, {"cat-file", "-e", commit + "^{commit}"}).has_value(); };
  const auto will_do = [&] {
    return assignment.trust == Trust::trusted ? is_trusted_commit(mirror, commit) : has_commit();
  };
  make_mirror(git, mirror, commit);
  fs::last_write_time(mirror, fs::file_time_type::clock::now());  // its last use
  if (will_do()) return;

  const MirrorUpdate update(mirror);
  fetch_branches_and_tags(git, mirror, url, transports);
  try {
    // A pull request's commit is on no branch.
    if (!has_commit()) git.run(mirror, {"fetch", "--quiet", "--no-tags", "--", url, commit}, transports);
  } catch (const std::runtime_error&) {
    throw RefusedWork(formatted("{} has no commit {}; has it been pushed?", url, commit));
  }
  if (will_do()) return;
  throw RefusedWork(
      formatted("commit {:.12} is not trusted: it is on no branch or tag of {}, nor a plain merge of two that are; "
                "push it to a branch, or trigger it with --fork",
                commit, url));
}

}  // namespace

Strings check_out_commit(const AgentSettings& settings, const Assignment& assignment, const fs::path& target,
                         const std::stop_token& stop) {
  const auto& source = assignment.source;
  if (!is_commit_id(source.digest)) throw RefusedWork("the run names no full commit id");
  const auto url = url_to_fetch(source.repository, settings.sources.allowed_transports);
  auto transports = settings.sources.allowed_transports;
  if (!url.starts_with("file://")) std::erase(transports, "file");  // or its submodules could name the host's folders

  const Git git{stop};
  const auto mirror =
      mirrors_folder(settings) / name_of(assignment.trust) / sha256_hex(normalise_repository(url)).substr(0, 32);
  fill_mirror(git, mirror, url, assignment, transports);
  auto newer_commits = find_newer_commits(mirror, assignment, [&] {
    const MirrorUpdate update(mirror);
    fetch_branches_and_tags(git, mirror, url, transports);
  });
  git.run(mirror, {"clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", ".", target}, {"file"});
  git.run(target, {"remote", "set-url", "--", "origin", url});  // relative submodule URLs start from it

  // A fork's files choose submodules and filters, so they get neither the owner's git settings nor passwords.
  Environment variables;
  if (assignment.trust != Trust::trusted) {
    variables = {{"HOME", "/nonexistent"},
                 {"GIT_CONFIG_GLOBAL", "/dev/null"},
                 {"GIT_CONFIG_NOSYSTEM", "1"},
                 {"GIT_CONFIG_COUNT", "0"},
                 {"GIT_ASKPASS", "false"}};
    std::erase_if(transports, [](const std::string& transport) { return transport != "https"; });
  }
  git.run(target, {"checkout", "--quiet", "--detach", source.digest}, transports, variables);
  if (fs::exists(fs::symlink_status(target / ".gitmodules")))
    git.run(target, {"submodule", "--quiet", "update", "--init", "--recursive"}, transports, variables);
  return newer_commits;
}

}  // namespace archgrid
