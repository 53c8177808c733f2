#pragma once

#include <string>
#include <string_view>

#include "core/base/strings.hpp"

namespace archgrid {

/// Replaces secrets with "***". Each line of a secret counts as one, as tools often indent or reorder them.
class SecretMasker {
 public:
  /// Anything shorter would match by chance, and is not masked.
  static constexpr std::size_t min_bytes = 6;

  explicit SecretMasker(const Strings& secrets = {});

  /// From now on each byte of a secret becomes one '*', so that nothing in a binary file moves.
  void keep_lengths() { keeps_lengths_ = true; }

  std::string mask(std::string_view text) const;

  /// For a stream: holds back an end that may be the start of a secret, until the next chunk or `finish`.
  std::string feed(std::string_view chunk);
  std::string finish();

 private:
  std::string release(std::size_t length);

  Strings secrets_;
  std::string held_;
  std::vector<bool> is_secret_;  // for each byte that is held
  bool ends_masked_ = false;
  bool holds_secret_ = false;
  bool keeps_lengths_ = false;
};

}  // namespace archgrid
