#pragma once

#include "agent/reuse/compile_command.hpp"

namespace archgrid {

/// ccache knows the files that a compile has read, but not those that it looked for in vain. This digest of the
/// command's dependency file changes when a file appears, or goes, where the compiler may have looked.
/// Nothing if the compile may read more than it lists, as through `.incbin` or a precompiled header.
std::optional<std::string> header_search_digest(const CompileCommand& command, const fs::path& work_folder);

}  // namespace archgrid
