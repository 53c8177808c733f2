#pragma once

#include "agent/base/host_lack.hpp"
#include "agent/base/settings.hpp"
#include "agent/source/snapshot.hpp"
#include "core/matrix/matrix.hpp"
#include "core/model/job.hpp"

namespace archgrid {

struct FreshSource {
  Matrix matrix;                           // as the source itself has it
  fs::path step_folder;                    // where the steps start
  std::vector<fs::path> borrowed_objects;  // git's, outside the copy; builds often ask git for their version
  Strings newer_commits;
  std::optional<HostLack> lack;  // why some of its files are missing
  std::optional<std::vector<Commit>> commits;
};

/// Makes a new copy of the assignment's source at `target`. `snapshot` is the only one that may be built, if any.
/// Throws RefusedWork if the owner does not allow the source, or if its matrix file is not the run's. A probe takes the
/// file as its commit has it.
FreshSource fetch_source(const AgentSettings& settings, const Assignment& assignment, const Snapshot* snapshot,
                         const fs::path& target, const std::stop_token& stop);

}  // namespace archgrid
