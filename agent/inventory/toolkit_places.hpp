#pragma once

#include <string>
#include <vector>

#include "core/base/files.hpp"

namespace archgrid {

struct NvccCandidate {
  fs::path path;
  std::string origin;  // as in Toolkit
};

/// Every nvcc in the places where toolkits usually are, preferred ones first. One installation may come up many times.
std::vector<NvccCandidate> nvccs_in_usual_places();

/// Where `archgrid toolkit install` puts toolkits, each in a folder named for its release.
fs::path own_toolkits_folder();

/// Where it puts cuQuantum's wheels, which serve every toolkit of that major version.
fs::path own_cuquantum_folder(const std::string& major);

/// The same for CUPTI, for any toolkit of that release that has none.
fs::path own_cupti_folder(const std::string& version);

/// What exists at a relative path with wildcards in the site-packages of the host's Pythons.
std::vector<fs::path> paths_in_wheels(const std::string& pattern);

/// While this file exists, the toolkit at `root` is being installed, or its install was cut short.
fs::path incomplete_marker(const fs::path& root);

}  // namespace archgrid
