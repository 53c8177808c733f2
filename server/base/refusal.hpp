#pragma once

#include <stdexcept>
#include <string>

#include "core/base/format.hpp"

namespace archgrid {

/// Ends a request with a 4xx status and a reason. Any write that it interrupts is undone.
class Refusal : public std::runtime_error {
 public:
  Refusal(unsigned status, const std::string& reason) : std::runtime_error(reason), status_(status) {}

  unsigned status() const { return status_; }

 private:
  unsigned status_;
};

/// The value, or else a 404 such as "there is no run 7".
template <typename Optional>
auto found(Optional value, std::string_view noun, std::int64_t id) {
  if (!value) throw Refusal(404, formatted("there is no {} {}", noun, id));
  return std::move(*value);
}

}  // namespace archgrid
