#pragma once

#include "core/base/json_fwd.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

inline constexpr std::size_t max_listed_commits = 1000;  // by one run of a branch
inline constexpr std::size_t max_bisected_commits = 10'000;
inline constexpr std::size_t max_commit_text_bytes = 200;  // of a subject or an author

struct Commit {
  std::string id;
  Strings parents;
  std::string subject;
  std::string author;  // the name alone
};

/// Asks an agent for the history of `tip`, without that of the `known` commits.
struct CommitQuery {
  std::string tip;
  Strings known;
  std::int64_t limit = 0;
};

ARCHGRID_DECLARE_JSON(Commit);
ARCHGRID_DECLARE_JSON(CommitQuery);

/// "0123456789ab Fuse the kernels (Ada)".
std::string describe(const Commit& commit);

}  // namespace archgrid
