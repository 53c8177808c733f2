#pragma once

#include <optional>
#include <string>

#include "agent/base/host_lack.hpp"
#include "agent/inventory/host_tools.hpp"
#include "core/cuda/compiler.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

// What mends a host's lack of a common tool, with this distribution's package manager.

/// Empty for a program that archgrid does not know, which may be a typo or the project's own.
std::string install_command_of(const std::string& program);

/// From PyPI, as distributions keep their own for years.
std::string command_for_newer_cmake();

HostLack lack_of_toolkit_parts(const Toolkit& toolkit, const Strings& packages);

/// Nothing unless this is a GCC that the toolkit refuses.
std::optional<HostLack> lack_of_older_gcc(const Compiler& compiler, const Toolkit& toolkit);

}  // namespace archgrid
