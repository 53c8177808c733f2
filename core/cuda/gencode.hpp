#pragma once

#include <string>

#include "core/base/format.hpp"
#include "core/cuda/arch.hpp"

namespace archgrid {

/// nvcc's flag for machine code and PTX. It is one word, so it works with quotes and without.
inline std::string gencode_flag(Arch target) {
  return formatted("-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]", target.bare_name());
}

}  // namespace archgrid
