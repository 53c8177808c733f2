#pragma once

#include <memory>

#include "agent/launchers/launcher.hpp"
#include "agent/settings.hpp"

namespace archgrid {

/// Runs each phase as a job on the cluster that the settings' `slurm_file` describes. The nodes must see the data
/// folder, the work root and this program at the same paths. Throws InputError for a mistake in that file.
std::unique_ptr<Launcher> make_slurm_launcher(const AgentSettings& settings, const std::string& agent_id);

}  // namespace archgrid
