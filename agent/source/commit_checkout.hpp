#pragma once

#include <optional>
#include <stop_token>

#include "agent/base/host_lack.hpp"
#include "agent/base/settings.hpp"
#include "core/model/job.hpp"

namespace archgrid {

struct CheckedOut {
  Strings newer_commits;                       // what find_newer_commits returns
  std::optional<HostLack> lack;                // why some large files are missing
  std::optional<std::vector<Commit>> commits;  // what list_commits returns
};

/// Checks out the assignment's commit at `target`, with its submodules and large files. Throws RefusedWork if the
/// repository lacks the commit, or if the run is called trusted and the commit is not.
CheckedOut check_out_commit(const AgentSettings& settings, const Assignment& assignment, const fs::path& target,
                            const std::stop_token& stop);

}  // namespace archgrid
