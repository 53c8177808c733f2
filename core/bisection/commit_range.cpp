#include "core/bisection/commit_range.hpp"

#include <set>

namespace archgrid {
namespace {

/// The commits that lead to `tip` without going through one that is `seen`, to which they are added.
Strings walk_history(const ParentsOf& parents, const std::string& tip, std::set<std::string>& seen) {
  Strings history;
  for (Strings waiting{tip}; !waiting.empty();) {
    const auto id = std::move(waiting.back());
    waiting.pop_back();
    if (!seen.insert(id).second) continue;
    history.push_back(id);
    if (parents.contains(id)) std::ranges::copy(parents.at(id), std::back_inserter(waiting));
  }
  return history;
}

}  // namespace

CommitRange::CommitRange(std::vector<Commit> commits) : commits_(std::move(commits)) {
  for (std::size_t index = 0; index < size(); ++index) {
    Set ancestors(size());
    for (const auto& parent : commits_[index].parents) {
      if (const auto earlier = index_of(parent)) ancestors |= ancestors_[*earlier];
    }
    ancestors_.push_back(ancestors.set(index));
    indices_[commits_[index].id] = index;
  }
}

std::optional<std::size_t> CommitRange::index_of(const std::string& id) const {
  return indices_.contains(id) ? std::optional(indices_.at(id)) : std::nullopt;
}

CommitRange::Set CommitRange::descendants(const std::string& id) const {
  Set nearest(size());
  for (std::size_t index = 0; index < size(); ++index)
    nearest[index] = commits_[index].id == id || contains(commits_[index].parents, id);
  Set all(size());
  for (std::size_t index = 0; index < size(); ++index) all[index] = ancestors_[index].intersects(nearest);
  return all;
}

Strings CommitRange::ids_of(const Set& set) const {
  Strings ids;
  for (std::size_t index = 0; index < size(); ++index) {
    if (set[index]) ids.push_back(commits_[index].id);
  }
  return ids;
}

std::optional<Strings> commits_between(const ParentsOf& parents, const std::string& older, const std::string& newer) {
  std::set<std::string> seen;
  walk_history(parents, older, seen);
  auto commits = walk_history(parents, newer, seen);
  if (!std::ranges::all_of(commits, [&](const std::string& id) { return parents.contains(id); })) return std::nullopt;
  return commits;
}

}  // namespace archgrid
