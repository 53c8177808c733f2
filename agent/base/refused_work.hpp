#pragma once

#include <stdexcept>

namespace archgrid {

/// The agent will not do this cell, and another try would end the same way.
class RefusedWork : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// CUDA rules the cell out, which shows only now that its tools are known.
class UnsupportedCell : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace archgrid
