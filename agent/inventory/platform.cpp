#include "agent/inventory/platform.hpp"

#include <gnu/libc-version.h>

namespace archgrid {

const Platform& own_platform() {
#ifdef __aarch64__
  static const Platform platform{Cpu::aarch64, gnu_get_libc_version()};
#else
  static const Platform platform{Cpu::x86_64, gnu_get_libc_version()};
#endif
  return platform;
}

}  // namespace archgrid
