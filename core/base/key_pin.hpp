#pragma once

#include <string>

namespace archgrid {

struct SelfSigned {
  std::string pin;  // "sha256//BASE64" of its public key, as curl takes it; empty for any other certificate
  bool is_authority = false;
};

/// Reads the first certificate of some PEM text.
SelfSigned read_self_signed(const std::string& pem);

}  // namespace archgrid
