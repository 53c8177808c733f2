#include "core/base/key_pin.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/sha.h>
#include <openssl/x509v3.h>
#include <array>
#include <memory>

namespace archgrid {

SelfSigned read_self_signed(const std::string& pem) {
  const std::shared_ptr<BIO> text(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const std::shared_ptr<X509> certificate(PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free);
  const bool is_self_signed = certificate && X509_self_signed(certificate.get(), 1) == 1;
  ERR_clear_error();
  if (!is_self_signed) return {};

  unsigned char* key = nullptr;
  const int key_bytes = i2d_X509_PUBKEY(X509_get_X509_PUBKEY(certificate.get()), &key);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(key, key_bytes, digest.data());
  OPENSSL_free(key);
  std::array<unsigned char, 2 * digest.size()> base64{};
  const int length = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
  return {"sha256//" + std::string(base64.begin(), base64.begin() + length), X509_check_ca(certificate.get()) != 0};
}

}  // namespace archgrid
