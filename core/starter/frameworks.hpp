#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/starter/cmake_project.hpp"
#include "core/starter/project_guess.hpp"

namespace archgrid {

// The variables of AMReX, Kokkos and BLT. A project does not declare them, since they belong to code that it includes.

/// A project with CUDA sources and a switch for them may offer AMReX or Kokkos as a further backend.
enum class FrameworkRole : std::uint8_t { provides_cuda, optional };

/// Empty if the project uses no framework.
BuildArguments cmake_framework_arguments(const CMakeProject& cmake, FrameworkRole role);

/// `code` is a Makefile with all that it includes.
std::optional<BuildArguments> make_framework_arguments(const std::string& code);

inline constexpr const char* amrex_name = "AMReX";

}  // namespace archgrid
