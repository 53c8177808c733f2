#pragma once

#include <cstdint>

#include "core/base/strings.hpp"

namespace archgrid {

// These limit this process and all that it starts. Call them before any thread starts. Both throw InputError.

/// Takes indices or UUIDs as CUDA_VISIBLE_DEVICES does, or "none". An empty list changes nothing.
void lend_only_cards(const Strings& cards);

/// Zero changes nothing.
void lend_only_cores(std::int64_t count);

}  // namespace archgrid
