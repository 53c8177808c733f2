#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "core/binaries/module.hpp"

namespace archgrid {

/// A module whose smallest image is larger than this has content, and is decompressed only for its kernels. Empty
/// modules measure under 5 KiB, even with -G.
inline constexpr std::uint64_t max_empty_image_bytes = 32 << 10;

bool is_fatbin(std::string_view bytes);

/// The modules of a run of fatbin containers, by offset. Throws InputError for damage.
std::map<std::uint64_t, Module> read_fatbins(std::string_view bytes, Depth depth);

}  // namespace archgrid
