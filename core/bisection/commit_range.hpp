#pragma once

#include <boost/dynamic_bitset.hpp>
#include "core/model/commit.hpp"

namespace archgrid {

/// The commits of a bad commit's history that a good one's lacks.
class CommitRange {
 public:
  /// Of commits, by their index.
  using Set = boost::dynamic_bitset<>;

  /// Parents come before their children.
  explicit CommitRange(std::vector<Commit> commits);

  std::size_t size() const { return commits_.size(); }
  const Commit& operator[](std::size_t index) const { return commits_[index]; }
  std::optional<std::size_t> index_of(const std::string& id) const;
  /// With the commit itself.
  const Set& ancestors(std::size_t index) const { return ancestors_[index]; }
  /// With the commit itself. It may also be a parent that is outside the range.
  Set descendants(const std::string& id) const;
  Strings ids_of(const Set& set) const;

 private:
  std::vector<Commit> commits_;
  std::map<std::string, std::size_t> indices_;
  std::vector<Set> ancestors_;
};

/// By commit.
using ParentsOf = std::map<std::string, Strings>;

/// The commits of the history of `newer` that that of `older` lacks, from `newer` back. Empty if `parents` does not
/// hold them all.
std::optional<Strings> commits_between(const ParentsOf& parents, const std::string& older, const std::string& newer);

}  // namespace archgrid
