#pragma once

#include <memory>
#include <string>

#include "server/http/message.hpp"

namespace archgrid {

/// A handler's answer, made ready to be sent to any number of clients without more work.
class FinishedView {
 public:
  /// What differs between those clients.
  struct Wishes {
    explicit Wishes(const Request& request);

    std::string known_etags;
    bool takes_gzip = false;
  };

  explicit FinishedView(Response response);

  /// With the status 304 for a client that has it already.
  Response response_for(const Wishes& wishes) const;

  bool is_success() const { return response_.status == 200; }
  std::size_t bytes() const { return response_.shared_body->size() + (gzipped_ ? gzipped_->size() : 0); }

 private:
  Response response_;
  std::shared_ptr<const std::string> gzipped_;  // only of a large page
};

}  // namespace archgrid
