#pragma once

#include "cli/options.hpp"
#include "core/model/token.hpp"

namespace archgrid {

/// What `token create` and `invite` share.
struct TokenOptions {
  ServerOrDataOptions store;
  Strings scope;
  std::string expires;

  void add_to(const CommandLine& command);

  /// Returns the new token's secret. A data folder is made if there is none yet.
  std::string create(Token token) const;
};

}  // namespace archgrid
