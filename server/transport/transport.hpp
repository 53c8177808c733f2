#pragma once

#include <memory>
#include <string>

#include "server/http/context.hpp"

namespace archgrid {

class ViewCache;

/// Serves the routes over HTTP until it is destroyed. One thread does all socket work, and each kind of traffic has
/// a pool for its handlers. Neither a long poll nor a request for a view holds a thread while it waits.
class Transport {
 public:
  /// Listens at once. Throws InputError if the address is bad or taken.
  /// It stops `views` when it ends.
  Transport(Context& context, ViewCache& views);
  ~Transport();

  /// With the real port, also where port 0 was asked for.
  std::string url() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace archgrid
