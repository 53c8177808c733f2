#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace archgrid {

std::string sha256_hex(std::string_view bytes);

std::string hmac_sha256_hex(std::string_view key, std::string_view bytes);

/// Unguessable; twice `byte_count` digits long.
std::string random_hex(std::size_t byte_count);

}  // namespace archgrid
