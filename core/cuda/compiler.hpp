#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

ARCHGRID_ENUM(CompilerFamily, gcc, clang, other);

/// A host compiler that is installed, or that has signed a binary.
struct Compiler {
  CompilerFamily family = CompilerFamily::other;
  std::string version;  // empty for an `other`
  std::string path;     // of its C++ driver; empty if only a binary tells of it

  /// The C driver beside it.
  std::string c_path() const;
  bool is_same_release(const Compiler& other) const { return family == other.family && version == other.version; }
  auto operator<=>(const Compiler&) const = default;
};

/// "gcc 13.3.0 (/usr/bin/g++-13)".
std::string describe(const Compiler& compiler);

/// The host compiler that a cell asks for.
struct CompilerChoice {
  CompilerFamily family = CompilerFamily::gcc;
  std::string version;  // a prefix, which may be empty

  /// From "gcc-13", "GCC 13", "g++-13", "clang" and the like. Throws InputError.
  static CompilerChoice parse(std::string_view text);

  /// "gcc-13".
  std::string name() const;
  bool is_met_by(const Compiler& compiler) const;
  auto operator<=>(const CompilerChoice&) const = default;
};

/// The value of `compiler` that leaves the choice to the host and the project.
inline constexpr std::string_view default_compiler = "default";

ARCHGRID_DECLARE_JSON(Compiler);
ARCHGRID_DECLARE_JSON(CompilerChoice);

/// The newest major version that a toolkit starting with `prefix` takes. None if the prefix may mean a release that the
/// table lacks.
std::optional<int> newest_compiler_of(std::string_view prefix, CompilerFamily family);

/// Why no toolkit that starts with `prefix` takes this version of a compiler. None if one does, or may.
std::optional<std::string> why_nvcc_refuses(std::string_view prefix, CompilerFamily family, std::string_view version);

}  // namespace archgrid
