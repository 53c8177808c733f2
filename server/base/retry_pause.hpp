#pragma once

#include <algorithm>
#include <cstdint>
#include "core/base/waiting.hpp"

namespace archgrid {

/// Before an outbox's next try, after so many earlier failures.
inline Milliseconds retry_pause(std::int64_t failures) {
  return std::min<Milliseconds>(std::chrono::seconds(1 << std::min<std::int64_t>(failures, 10)),
                                std::chrono::minutes(5));
}

}  // namespace archgrid
