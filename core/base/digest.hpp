#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace archgrid {

std::string sha256_hex(std::string_view bytes);

/// Asks until a chunk is empty.
std::string sha256_hex_of_chunks(const std::function<std::string()>& next_chunk);

bool is_sha256(std::string_view text);

std::string hmac_sha256_hex(std::string_view key, std::string_view bytes);

/// Unguessable; twice `byte_count` digits long.
std::string random_hex(std::size_t byte_count);

}  // namespace archgrid
