#pragma once

#include <string>
#include <vector>

#include "core/base/strings.hpp"

namespace archgrid {

/// Matches the name of a folder in which an agent works. The source is in its subfolder `source`.
inline constexpr const char* work_folder_pattern = R"(archgrid-(?:kept-)?[0-9a-f]{16}(?:-\d+)?)";

/// Where a compiler or a test says that something is wrong.
struct SourcePlace {
  std::string file;  // from the repository's root
  int line = 0;
  std::string message;
};

/// Reads the errors of GCC, Clang, nvcc, gfortran and CMake, and the failures of GoogleTest, Catch2, pytest and assert.
/// A path counts only if it can mean just one of `files`, which are the repository's; without any, only one in a work
/// folder.
std::vector<SourcePlace> find_source_places(const Strings& lines, const Strings& files);

}  // namespace archgrid
