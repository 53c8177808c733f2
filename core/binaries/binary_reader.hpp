#pragma once

#include <string_view>

#include "core/base/files.hpp"
#include "core/binaries/module.hpp"

namespace archgrid {

inline constexpr int max_archive_depth = 3;

/// The binaries with device code in an ELF file, static archive, wheel or fatbin.
/// Throws InputError, with the name, for anything else and for damage.
std::vector<Binary> read_binaries(std::string_view bytes, const std::string& name, Depth depth = Depth::targets);
std::vector<Binary> read_binaries_in_file(const fs::path& file, const std::string& name, Depth depth = Depth::targets);

/// The files below a folder that can hold device code, sorted. It follows no links, and leaves out what is not the
/// project's: .git, Python and conda environments, and the programs with which CMake tries the compiler.
std::vector<fs::path> find_binary_files(const fs::path& folder);

}  // namespace archgrid
