#pragma once

#include <string>

#include "core/base/strings.hpp"
#include "core/model/run.hpp"
#include "core/model/values.hpp"

namespace archgrid {

/// The shell command that runs this cell alone, from the root of a checkout.
std::string reproduce_command(const Run& run, const Cell& cell);

/// The same for a shell in its environment.
std::string shell_command(const Run& run, const Cell& cell);

/// The same for a bundle of it.
std::string pack_command(const Run& run, const Cell& cell);

/// " --only toolkit=13 --only arch=sm_90", in the order of `keys`.
std::string only_options(const Strings& keys, const Values& values);

}  // namespace archgrid
