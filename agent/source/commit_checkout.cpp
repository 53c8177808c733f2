#include "agent/source/commit_checkout.hpp"

#include "agent/base/refused_work.hpp"
#include "agent/source/commit_listing.hpp"
#include "agent/source/commit_order.hpp"
#include "agent/source/large_files.hpp"
#include "agent/source/mirror.hpp"
#include "core/base/format.hpp"

namespace archgrid {
namespace {

constexpr int deepest_submodule = 20;

/// One at a time, as each address must earn its credential.
void fetch_submodule(const GitAccess& git, const fs::path& parent, const std::string& name, const std::string& path) {
  const auto key = formatted("submodule.{}.url", name);
  const auto written = ask_git(parent, {"config", "--local", "--get", key});
  if (!written) return;  // .gitmodules lists it, and the commit does not have it
  const auto fetch_from = [&](const std::string& url) {
    git.run(parent, {"config", "--local", "--", key, url});
    git.run(without_large_files(git.for_files(parent, {"submodule", "--quiet", "update", "--", path}, url)), url);
  };
  // People write ssh addresses for their own keys, which a host rarely has.
  const auto over_https = as_https(*written);
  if (over_https == *written || !git.may_follow(over_https)) return fetch_from(*written);
  try {
    fetch_from(over_https);
  } catch (const std::runtime_error&) {
    if (!git.may_follow(*written)) throw;
    fetch_from(*written);
  }
}

/// Returns the first lack of large files.
std::optional<HostLack> complete_checkout(const GitAccess& git, const fs::path& checkout, const fs::path& store,
                                          int depth = 0) {
  if (depth > deepest_submodule) throw RefusedWork("the submodules contain each other");
  auto lack = fetch_large_files(git, checkout, store);
  if (!fs::exists(fs::symlink_status(checkout / ".gitmodules"))) return lack;
  git.run(git.for_files(checkout, {"submodule", "--quiet", "init"}), git.url());
  const auto listing =
      ask_git(checkout, {"config", "--null", "--blob", "HEAD:.gitmodules", "--get-regexp", R"(^submodule\..*\.path$)"});
  for (const auto& entry : split(listing.value_or(""), std::string_view("\0", 1))) {
    const auto key = entry.substr(0, entry.find('\n'));
    const auto path = entry.substr(std::min(key.size() + 1, entry.size()));
    const auto name = key.substr(0, key.rfind('.')).substr(key.find('.') + 1);
    fetch_submodule(git, checkout, name, path);
    // A link, or a path that is no submodule, must not lead to another repository of this host.
    const auto folder = fs::weakly_canonical(checkout / path);
    const auto below = folder.lexically_relative(fs::canonical(checkout));
    if (below == "." || !stays_inside(below) || !fs::exists(folder / ".git")) continue;
    if (auto inner = complete_checkout(git, folder, store, depth + 1); !lack) lack = std::move(inner);
  }
  return lack;
}

}  // namespace

CheckedOut check_out_commit(const AgentSettings& settings, const Assignment& assignment, const fs::path& target,
                            const std::stop_token& stop) {
  const auto& source = assignment.source;
  if (!is_commit_id(source.digest)) throw RefusedWork("the run names no full commit id");
  const GitAccess git(settings.sources, source.repository, assignment.trust, stop);
  const Mirror mirror(settings, git);
  mirror.fill_for(assignment);
  auto newer_commits = find_newer_commits(mirror.path(), assignment, [&] { mirror.fetch_branches_and_tags(); });

  git.run(mirror.path(), {"clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", ".", target});
  git.run(target, {"remote", "set-url", "--", "origin", git.url()});  // relative submodule URLs start from it
  git.run(without_large_files(git.for_files(target, {"checkout", "--quiet", "--detach", source.digest})), git.url());
  return {std::move(newer_commits), complete_checkout(git, target, mirror.path() / "lfs"),
          list_commits(mirror, assignment)};
}

}  // namespace archgrid
