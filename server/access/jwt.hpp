#pragma once

#include "core/base/json_fwd.hpp"

namespace archgrid {

// Each throws InputError with the reason.

/// A signed token whose parts have been read, but not checked.
struct UncheckedJwt {
  explicit UncheckedJwt(std::string token);

  /// Only RS256 counts, and only within the token's time, give or take a minute. Returns the claims.
  Json verify(const std::string& public_key_pem) const;

  std::string text;
  std::string key_id;
  std::string issuer;
};

/// From the `n` and `e` of a JSON Web Key.
std::string public_key_pem(const Json& web_key);

}  // namespace archgrid
