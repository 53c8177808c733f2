#pragma once

#include <string>
#include <string_view>

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

/// Its names keep their '_', as `uname -m` prints them.
enum class Cpu : std::uint8_t { x86_64, aarch64 };
ARCHGRID_DECLARE_JSON(Cpu);

std::string name_of(Cpu cpu);

/// Also reads amd64 and arm64, in any case. Throws InputError.
Cpu require_cpu(std::string_view text);

/// What a machine is, or the least that a build needs of one. What an earlier release has stored is of x86-64.
struct Platform {
  Cpu cpu = Cpu::x86_64;
  std::string glibc;  // its version; empty if it is unknown

  auto operator<=>(const Platform&) const = default;
};
ARCHGRID_DECLARE_JSON(Platform);

/// "aarch64, glibc 2.28".
std::string describe(const Platform& platform);

}  // namespace archgrid
