#include "server/github/jwt.hpp"

#include <algorithm>
#include <memory>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>

#include "core/base/errors.hpp"

namespace archgrid {
namespace {

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

}  // namespace

std::string decode_base64url(std::string text) {
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  const auto length = text.size() * 3 / 4;
  text.append((4 - text.size() % 4) % 4, '=');
  std::string bytes(text.size(), '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), bytes_of(text), static_cast<int>(text.size())) <
      0)
    throw InputError("it is not base64url");
  return bytes.substr(0, length);
}

bool is_rs256_signature(std::string_view signature, std::string_view message, std::string_view modulus,
                        std::string_view exponent) {
  const auto number = [](std::string_view bytes) {
    return std::shared_ptr<BIGNUM>(BN_bin2bn(bytes_of(bytes), static_cast<int>(bytes.size()), nullptr), BN_free);
  };
  const auto n = number(modulus);
  const auto e = number(exponent);
  const std::shared_ptr<OSSL_PARAM_BLD> builder(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), "n", n.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), "e", e.get());
  const std::shared_ptr<OSSL_PARAM> parameters(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const std::shared_ptr<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr), EVP_PKEY_CTX_free);
  const std::shared_ptr<EVP_MD_CTX> check(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_PKEY* key = nullptr;
  const bool is_valid =
      EVP_PKEY_fromdata_init(maker.get()) == 1 &&
      EVP_PKEY_fromdata(maker.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get()) == 1 &&
      EVP_DigestVerifyInit(check.get(), nullptr, EVP_sha256(), nullptr, key) == 1 &&
      EVP_DigestVerify(check.get(), bytes_of(signature), signature.size(), bytes_of(message), message.size()) == 1;
  EVP_PKEY_free(key);
  ERR_clear_error();
  return is_valid;
}

}  // namespace archgrid
