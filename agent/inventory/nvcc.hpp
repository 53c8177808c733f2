#pragma once

#include <string>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// What an nvcc says of itself.
struct NvccAnswers {
  std::string version;
  Strings capabilities;
  fs::path compiler;        // the program that really ran, behind any wrapper script; may pass through links
  std::string ptx_version;  // asked only of a release past the tables
};

/// Throws InputError if the program does not answer as nvcc does.
NvccAnswers ask_nvcc(const fs::path& nvcc);

/// nvcc looks for its parts beside the name that started it, so a link to it does not work and is followed.
/// A link to another program, such as ccache, depends on its name and is kept.
fs::path runnable_nvcc(const fs::path& nvcc);

}  // namespace archgrid
