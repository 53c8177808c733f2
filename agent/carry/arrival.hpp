#pragma once

#include "agent/base/settings.hpp"
#include "agent/folders/work_folder.hpp"

namespace archgrid {

/// Takes the folder for the tests of an artifact, which must see the build's path. A sandbox can show any folder there;
/// without one, cells take turns at the path itself. Throws InputError for a path that is not a work folder of this
/// host's.
std::unique_ptr<WorkFolder> take_folder_of(const Artifact& artifact, const AgentSettings& settings,
                                           const WorkFolder::Tell& tell, const std::stop_token& stop);

/// Fetches the artifact of a lease, and goes on from where it was after any outage. False if the server has lost it.
bool download_artifact(const ServerAccess& server, const std::string& lease, const Archive& archive,
                       const fs::path& target, const std::stop_token& stop);

}  // namespace archgrid
