#pragma once

#include <string>

#include "core/base/files.hpp"

namespace archgrid {

/// Whether the commit is on one of the mirror's branches or tags, or is the plain merge of two that are, as GitHub
/// makes for a pull request. That a repository serves a commit proves nothing: GitHub serves those of all its forks.
bool is_trusted_commit(const fs::path& mirror, const std::string& commit);

}  // namespace archgrid
