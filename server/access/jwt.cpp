#include "server/access/jwt.hpp"

#include <openssl/err.h>
#include <openssl/param_build.h>
#include <re2/re2.h>

#include <jwt/jwt.hpp>

#include "core/base/json.hpp"
#include "core/base/strings.hpp"

namespace archgrid {
namespace {

/// cpp-jwt indexes a table with each byte, so it must see no other.
std::string bytes_of_base64url(const std::string& text) {
  static const RE2 base64url(R"([\w-]*=*)");
  if (!RE2::FullMatch(text, base64url)) throw InputError("it is not base64url");
  return jwt::base64_uri_decode(text.data(), text.size());
}

Json read_part(const std::string& text) {
  try {
    return parse_json(bytes_of_base64url(text));
  } catch (const InputError&) {
    throw InputError("it is not JSON in base64url");
  }
}

}  // namespace

UncheckedJwt::UncheckedJwt(std::string token) : text(std::move(token)) {
  const auto header_end = text.find('.');
  const auto header = read_part(text.substr(0, header_end));
  // cpp-jwt asserts that it knows the algorithm, and takes the type for a string.
  std::string algorithm;
  std::string type;
  read_field(header, "typ", type);
  read_field(header, "alg", algorithm);
  if (algorithm != "RS256")
    throw InputError(formatted("its algorithm is '{}', and only RS256 counts", shortened(algorithm, 100)));
  read_field(header, "kid", key_id);
  read_field(read_part(text.substr(header_end + 1, text.rfind('.') - header_end - 1)), "iss", issuer);
}

Json UncheckedJwt::verify(const std::string& public_key_pem) const {
  using namespace jwt::params;
  const auto claims_start = text.find('.') + 1;
  auto claims = read_part(text.substr(claims_start, text.rfind('.') - claims_start));
  required_field<std::int64_t>(claims, "exp");  // cpp-jwt takes a token that never ends
  // It would read past the end of a token without a signature.
  if (bytes_of_base64url(text.substr(text.rfind('.') + 1)).empty()) throw InputError("its signature is wrong");
  std::error_code error;
  jwt::decode(text, algorithms({"RS256"}), error, secret(public_key_pem), leeway(60));
  ERR_clear_error();
  if (error == jwt::VerificationErrc::TokenExpired) throw InputError("it has expired");
  if (error == jwt::VerificationErrc::ImmatureSignature)
    throw InputError("it is not valid yet; check the server's clock");
  if (error) throw InputError("its signature is wrong");
  return claims;
}

std::string public_key_pem(const Json& web_key) {
  const auto number = [&](const char* name) {
    const auto bytes = bytes_of_base64url(required_field<std::string>(web_key, name));
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    return std::shared_ptr<BIGNUM>(BN_bin2bn(start, static_cast<int>(bytes.size()), nullptr), BN_free);
  };
  const auto modulus = number("n");
  const auto exponent = number("e");
  const std::shared_ptr<OSSL_PARAM_BLD> builder(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), "n", modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), "e", exponent.get());
  const std::shared_ptr<OSSL_PARAM> parameters(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const std::shared_ptr<EVP_PKEY_CTX> maker(EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr), EVP_PKEY_CTX_free);
  const std::shared_ptr<BIO> pem(BIO_new(BIO_s_mem()), BIO_free);
  EVP_PKEY* key = nullptr;
  const bool is_written = EVP_PKEY_fromdata_init(maker.get()) == 1 &&
                          EVP_PKEY_fromdata(maker.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get()) == 1 &&
                          PEM_write_bio_PUBKEY(pem.get(), key) == 1;
  EVP_PKEY_free(key);
  if (!is_written) throw InputError("a key is not an RSA key");
  char* start = nullptr;
  const std::size_t length = BIO_get_mem_data(pem.get(), &start);
  return {start, length};
}

}  // namespace archgrid
