#pragma once

#include "core/model/run.hpp"

namespace archgrid {

/// The shell command that runs this cell alone, from the root of a checkout.
std::string reproduce_command(const Run& run, const Cell& cell);

/// The same for a bundle of it.
std::string pack_command(const Run& run, const Cell& cell);

}  // namespace archgrid
