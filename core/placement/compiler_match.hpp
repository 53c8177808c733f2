#pragma once

#include <string>
#include <vector>

#include "core/cuda/compiler.hpp"
#include "core/model/demand.hpp"
#include "core/model/obstacle.hpp"

// In all of these, `toolkit` is an exact version, or empty.
namespace archgrid {

/// Of those that meet the choice and that the toolkit takes: the list's first, or else the first of the newest major
/// version. Null if there is none.
const Compiler* choose_compiler(const CompilerChoice& choice, const std::vector<Compiler>& compilers,
                                const std::string& toolkit);

/// The choice with a version: if it has none, the newest that the toolkit takes.
CompilerChoice compiler_to_install(CompilerChoice choice, const std::string& toolkit);

/// Why `choose_compiler` has found none.
Obstacle missing_compiler(const CompilerChoice& choice, const std::vector<Compiler>& compilers, const Demand& demand,
                          const std::string& toolkit);

}  // namespace archgrid
