#pragma once

#include <vector>

#include "agent/surroundings/bubblewrap.hpp"
#include "agent/surroundings/local_image.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// The start of a command line that runs /bin/sh in the image, with the rest as its arguments. The container has what a
/// sandbox with this view would have, and the image in place of the system's folders. It runs as the agent's user, and
/// is removed when the command ends or gets TERM.
Strings container_command(const LocalImage& image, const SandboxView& view, const std::vector<Card>& cards);

/// Removes what a host that lost power has kept of the folder's last container.
void remove_stale_container(const LocalImage& image, const fs::path& work_folder, const Environment& environment);

}  // namespace archgrid
