#pragma once

#include <optional>

#include "agent/inventory/host_environment.hpp"
#include "core/base/strings.hpp"
#include "process/process.hpp"

namespace archgrid {

/// A compile of one source into one object, which reads nothing but what its dependency file will list.
struct CompileCommand {
  fs::path object;
  fs::path dependency_file;
  Paths include_folders;
  Strings hidden_inputs;  // what decides the object, and ccache does not see
};

/// Nothing unless every argument is known to be such, those in options files and in nvcc's variables too, and the
/// compiler is a real nvcc, GCC or Clang outside `work_folder`. Relative paths start from the current folder.
std::optional<CompileCommand> understand_compile(const Strings& argv, const Environment& environment,
                                                 const fs::path& work_folder);

}  // namespace archgrid
