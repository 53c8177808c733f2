#pragma once

#include "agent/settings.hpp"
#include "agent/work/phase_order.hpp"
#include "agent/work/work_folder.hpp"

namespace archgrid {

/// Takes the folder for the tests of an artifact, which must see the build's path, and notes both in the order. A
/// sandbox can show any folder there; without one, cells take turns at the path itself. Throws InputError for a path
/// that is not a work folder of this host's.
void take_folder_of(const Artifact& artifact, const AgentSettings& settings, const PhaseChannel& channel,
                    std::optional<WorkFolder>& folder, PhaseOrder& order);

/// Fetches the artifact of a lease, and goes on from where it was after any outage. False if the server has lost it.
bool download_artifact(const ServerAccess& server, const std::string& lease, const Archive& archive,
                       const fs::path& target, const std::stop_token& stop);

}  // namespace archgrid
