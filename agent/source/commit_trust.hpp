#pragma once

#include <string>

#include "core/base/files.hpp"

namespace archgrid {

/// Below this, a mirror keeps the tips of branches that it has seen, and that have since been deleted.
inline constexpr const char* deleted_branches = "refs/deleted";

/// Whether the commit is on one of the mirror's branches or tags, Dependabot's aside, or is the plain merge of two that
/// are, as GitHub makes for a pull request. That a repository serves a commit proves nothing: GitHub serves those of
/// all its forks.
bool is_trusted_commit(const fs::path& mirror, const std::string& commit);

}  // namespace archgrid
