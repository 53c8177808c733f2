#pragma once

#include <cstdint>

namespace archgrid {

/// Builds that run side by side share the cores through locks on the bytes of one file. This waits for one of
/// `slot_count` slots, behind any compile of a build that started earlier. The slot is held until the last copy of the
/// descriptor is closed. Returns at once if there are no slots, or the file cannot be locked.
void take_compile_slot(int descriptor, std::int64_t slot_count, std::int64_t build_started_at_ms);

}  // namespace archgrid
