#pragma once

#include <variant>

#include "agent/inventory/host_environment.hpp"
#include "core/base/strings.hpp"
#include "process/process.hpp"

namespace archgrid {

/// A compile of one source into one object, which reads nothing but what its dependency file will list.
struct CompileCommand {
  Strings argv;  // does the same, and names the object and the dependency file
  fs::path source;
  fs::path object;
  fs::path dependency_file;
  Paths include_folders;
  Strings hidden_inputs;  // what decides the object, and ccache does not see
};

/// What keeps a compile out of the cache, such as "the argument -fplugin=x".
struct CacheObstacle {
  std::string description;
};

/// An obstacle unless every argument is known to be such, those in options files and in nvcc's variables too, and the
/// compiler is a real nvcc, GCC or Clang outside `work_folder`. Relative paths start from the current folder.
/// A command that asks for no dependency file gets the spare one.
std::variant<CompileCommand, CacheObstacle> understand_compile(const Strings& argv, const Environment& environment,
                                                               const fs::path& work_folder,
                                                               const fs::path& spare_dependency_file);

}  // namespace archgrid
