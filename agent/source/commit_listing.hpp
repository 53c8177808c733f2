#pragma once

#include "agent/source/mirror.hpp"

namespace archgrid {

/// Answers the assignment's `commit_query` from the mirror, parents first. A tip that is not the assignment's own
/// commit is fetched, and held to the same trust. Nothing if there is no query or git cannot answer it, which fails no
/// cell.
std::optional<std::vector<Commit>> list_commits(const Mirror& mirror, const Assignment& assignment);

}  // namespace archgrid
