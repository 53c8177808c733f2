#pragma once

#include "core/base/files.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

// pip and `python -m build` put a build's requirements, with their headers, in a folder whose name is new each time.

/// The same command, which reaches that folder through a link of a fixed name. Unchanged while the link leads to
/// another such folder that still exists.
Strings through_build_environment_link(Strings argv, const fs::path& work_folder);

/// Without the random part of those folders' names.
std::string without_build_environment_names(std::string text);

}  // namespace archgrid
