#pragma once

#include <cstdint>
#include <string>

namespace archgrid {

enum class Cpu : std::uint8_t { x86_64, aarch64 };

/// What a program must have been built for to start on a machine.
struct Platform {
  Cpu cpu = Cpu::x86_64;
  std::string glibc;  // its version
};

/// That of this machine.
const Platform& own_platform();

}  // namespace archgrid
