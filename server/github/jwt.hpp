#pragma once

#include <string>
#include <string_view>

namespace archgrid {

/// Throws InputError.
std::string decode_base64url(std::string text);

/// RSA with SHA-256 and PKCS #1 padding. The key's numbers are big-endian bytes.
bool is_rs256_signature(std::string_view signature, std::string_view message, std::string_view modulus,
                        std::string_view exponent);

}  // namespace archgrid
