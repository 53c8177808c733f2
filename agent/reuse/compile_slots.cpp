#include "agent/reuse/compile_slots.hpp"

#include <fcntl.h>

#include <thread>

#include "core/base/waiting.hpp"

namespace archgrid {
namespace {

/// Slots lie before this byte. A compile that waits marks the byte at its build's starting time after it.
constexpr std::int64_t first_waiting_byte = 1 << 20;

bool lock_byte(int descriptor, short kind, std::int64_t offset) {
  struct flock range{.l_type = kind, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  return fcntl(descriptor, F_OFD_SETLK, &range) == 0;
}

bool is_earlier_build_waiting(int descriptor, std::int64_t started_at_ms) {
  struct flock range{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first_waiting_byte, .l_len = started_at_ms};
  return fcntl(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

bool try_any_slot(int descriptor, std::int64_t slot_count) {
  for (std::int64_t slot = 0; slot < std::min(slot_count, first_waiting_byte); ++slot) {
    if (lock_byte(descriptor, F_WRLCK, slot)) return true;
  }
  return false;
}

}  // namespace

void take_compile_slot(int descriptor, std::int64_t slot_count, std::int64_t build_started_at_ms) {
  const auto mark = first_waiting_byte + build_started_at_ms;
  if (slot_count <= 0 || !lock_byte(descriptor, F_RDLCK, mark)) return;
  while (is_earlier_build_waiting(descriptor, build_started_at_ms) || !try_any_slot(descriptor, slot_count))
    std::this_thread::sleep_for(Milliseconds(10));
  lock_byte(descriptor, F_UNLCK, mark);
}

}  // namespace archgrid
