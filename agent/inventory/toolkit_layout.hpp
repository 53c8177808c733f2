#pragma once

#include "agent/inventory/nvcc.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// The installation around a compiler, as it is on disk now.
Toolkit describe_toolkit(const NvccAnswers& nvcc, const std::string& origin);

/// A small piece of NVIDIA's whole toolkit, which builds take for granted and which packaged toolkits may lack.
struct ToolkitPart {
  std::string package;  // on conda-forge
  std::string file;     // a pattern below the toolkit
  std::string mention;  // how a build that misses it names it
};
std::vector<ToolkitPart> missing_parts_of(const Toolkit& toolkit);

/// The folders with the stubs against which programs link the driver's libraries. Never for the loader.
Strings stub_folders_of(const Toolkit& toolkit);

/// The newest major version of GCC that it takes, by the tables or else by its own header.
std::optional<int> newest_gcc_of(const Toolkit& toolkit);

}  // namespace archgrid
