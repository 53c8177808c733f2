#pragma once

#include <memory>
#include <string>

#include "server/http/context.hpp"

namespace archgrid {

/// Serves the routes over HTTP until it is destroyed. One thread does all socket work, and a pool runs handlers.
/// A waiting long poll holds no thread.
class Transport {
 public:
  /// Listens at once. Throws InputError if the address is bad or taken.
  explicit Transport(Context& context);
  ~Transport();

  /// With the real port, also where port 0 was asked for.
  std::string url() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace archgrid
