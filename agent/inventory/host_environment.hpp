#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.hpp"

namespace archgrid {

using Paths = std::vector<fs::path>;

/// Empty if the variable is not set.
std::string environment_value(const char* name);

/// Those that this process may run on.
int usable_cores();

std::int64_t host_memory_bytes();

/// Those of PATH. Relative ones are left out: they would run whatever the current folder holds.
Paths path_folders();

/// What exists below `folder` at a relative path with shell wildcards and {a,b} alternatives.
/// An empty or unreadable folder has nothing.
Paths paths_matching(const fs::path& folder, std::string_view pattern);

/// Like paths_matching, but a path of just that name is meant before any wildcard in it.
Paths paths_named(const fs::path& folder, const std::string& pattern);

/// The same, without folders.
Paths files_matching(const fs::path& folder, const std::string& pattern);

/// Without links; unchanged if the path leads nowhere.
fs::path resolved(const fs::path& path);

/// Like fs::exists, but what cannot be reached is absent.
bool is_present(const fs::path& path);

/// Differs once the file is replaced or rewritten, or a link leads elsewhere.
std::string stamp_of(const fs::path& file);

}  // namespace archgrid
