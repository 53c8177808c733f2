#pragma once

#include "agent/base/settings.hpp"
#include "core/model/job.hpp"

namespace archgrid {

/// Checks out the assignment's commit and its submodules at `target`, through a mirror that only runs of the same trust
/// use. Throws RefusedWork if the repository lacks the commit, or if the run is called trusted and the commit is not.
/// Returns what find_newer_commits does.
Strings check_out_commit(const AgentSettings& settings, const Assignment& assignment, const fs::path& target,
                         const std::stop_token& stop);

inline fs::path mirrors_folder(const AgentSettings& settings) { return fs::absolute(settings.data) / "repositories"; }

}  // namespace archgrid
