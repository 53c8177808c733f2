#pragma once

namespace archgrid {

/// For std::visit: one function for each alternative, so that a new alternative does not compile until it has one.
template <typename... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};

}  // namespace archgrid
