#include "core/base/digest.hpp"

#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <stdexcept>
#include <vector>

#include "core/base/format.hpp"

namespace archgrid {
namespace {

std::string to_hex(const std::vector<unsigned char>& bytes) {
  std::string hex;
  for (const unsigned byte : bytes) hex += formatted("{:02x}", byte);
  return hex;
}

}  // namespace

std::string sha256_hex(std::string_view bytes) {
  std::vector<unsigned char> digest(SHA256_DIGEST_LENGTH);
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return to_hex(digest);
}

std::string hmac_sha256_hex(std::string_view key, std::string_view bytes) {
  std::vector<unsigned char> digest(SHA256_DIGEST_LENGTH);
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), reinterpret_cast<const unsigned char*>(bytes.data()),
           bytes.size(), digest.data(), nullptr) == nullptr)
    throw std::runtime_error("cannot compute an HMAC");
  return to_hex(digest);
}

std::string random_hex(std::size_t byte_count) {
  std::vector<unsigned char> bytes(byte_count);
  if (RAND_bytes(bytes.data(), static_cast<int>(byte_count)) != 1) throw std::runtime_error("no random numbers");
  return to_hex(bytes);
}

}  // namespace archgrid
