#include "core/base/digest.hpp"

#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <openssl/evp.h>
#include <memory>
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

std::string sha256_hex_of_chunks(const std::function<std::string()>& next_chunk) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!state || EVP_DigestInit_ex(state.get(), EVP_sha256(), nullptr) != 1)
    throw std::runtime_error("cannot compute a digest");
  for (auto chunk = next_chunk(); !chunk.empty(); chunk = next_chunk())
    EVP_DigestUpdate(state.get(), chunk.data(), chunk.size());
  std::vector<unsigned char> digest(SHA256_DIGEST_LENGTH);
  EVP_DigestFinal_ex(state.get(), digest.data(), nullptr);
  return to_hex(digest);
}

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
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
