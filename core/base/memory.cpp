#include "core/base/memory.hpp"

#include <malloc.h>

namespace archgrid {

void share_freed_memory() {
  mallopt(M_ARENA_MAX, 1);
  // Left alone, these two grow with the largest block that was freed.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
}

void return_freed_memory() { malloc_trim(0); }

}  // namespace archgrid
