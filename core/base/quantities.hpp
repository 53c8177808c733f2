#pragma once

#include <string>

#include "core/base/waiting.hpp"

namespace archgrid {

// Both throw InputError, which names the option.

/// Bytes, from "500M" or "50 GiB". Units count in 1024s, and only 0 needs none.
std::int64_t parse_size(std::string_view option, const std::string& text);

/// From "30m", "12h" or "90d".
Milliseconds parse_duration(std::string_view option, const std::string& text);

}  // namespace archgrid
