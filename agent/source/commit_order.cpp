#include "agent/source/commit_order.hpp"

#include "process/git.hpp"

namespace archgrid {

Strings find_newer_commits(const fs::path& mirror, const Assignment& assignment, const std::function<void()>& fetch) {
  const auto& own = assignment.source.digest;
  auto others = assignment.earlier_commits;
  std::erase_if(others, [](const std::string& commit) { return !is_commit_id(commit); });
  if (others.empty()) return {};
  Strings beyond_own{"rev-list", "--max-count=1", "^" + own};
  beyond_own.insert(beyond_own.end(), others.begin(), others.end());
  if (ask_git(mirror, beyond_own) == "") return {};

  fetch();
  const auto tip = assignment.ref.starts_with("refs/")
                       ? ask_git(mirror, {"rev-parse", "--verify", "--quiet", assignment.ref + "^{commit}"})
                       : std::nullopt;
  if (tip == own) return {};
  const auto leads_to = [&](const std::string& older, const std::string& newer) {
    return ask_git(mirror, {"merge-base", "--is-ancestor", older, newer}).has_value();
  };
  Strings newer;
  for (const auto& other : others) {
    // The second case is that of a commit which the branch has dropped, or never had.
    if (leads_to(own, other) || (tip && leads_to(other, *tip) && !leads_to(other, own))) newer.push_back(other);
  }
  return newer;
}

}  // namespace archgrid
