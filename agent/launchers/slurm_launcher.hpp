#pragma once

#include <memory>

#include "agent/base/settings.hpp"
#include "agent/launchers/launcher.hpp"

namespace archgrid {

/// Runs each phase as a job on the cluster that `site_file` describes. The nodes must see the data
/// folder, the work root and this program at the same paths. Throws InputError for a mistake in that file.
std::unique_ptr<Launcher> make_slurm_launcher(const AgentSettings& settings, const fs::path& site_file,
                                              const std::string& agent_id);

}  // namespace archgrid
