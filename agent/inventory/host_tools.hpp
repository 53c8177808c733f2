#pragma once

#include <string>
#include <vector>

#include "core/base/json_fwd.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// Something that builds need besides CUDA.
struct HostTool {
  std::string name;
  std::string path;     // empty if it is missing
  std::string version;  // empty if it does not say
  std::string problem;  // why it does not run
  std::string install_command;
};

ARCHGRID_DECLARE_JSON(HostTool);

/// The compiler that nvcc calls: NVCC_CCBIN, or else g++. Its name is "gcc", or "host compiler" for any other.
HostTool find_host_compiler();

std::string host_compiler_program();

HostTool find_ccache();
bool is_usable_ccache(const HostTool& ccache);

/// git, bash, cmake, ninja, the host compiler, GoogleTest and ccache.
std::vector<HostTool> find_host_tools();

}  // namespace archgrid
