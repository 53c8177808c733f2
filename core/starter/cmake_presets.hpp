#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/starter/project_tree.hpp"

namespace archgrid {

/// A configure preset, with all that it inherits.
struct CMakePreset {
  std::string name;
  std::map<std::string, std::string> variables;  // of the cache
  std::map<std::string, std::string> environment;

  /// Arguments that put the cell's target, toolkit and compilers in place of those that the preset pins.
  Strings overrides() const;
};

/// Those of a folder's CMakePresets.json that deal with CUDA, and that a user on Linux can choose.
std::vector<CMakePreset> read_cuda_presets(const ProjectTree& tree, const std::string& folder);

}  // namespace archgrid
