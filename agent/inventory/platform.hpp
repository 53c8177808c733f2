#pragma once

#include "agent/base/settings.hpp"
#include "core/model/platform.hpp"

namespace archgrid {

/// That of this machine.
const Platform& own_platform();

/// That which steps meet. A wrapper may give them another glibc.
inline Platform platform_of_steps(const StepPolicy& policy) {
  return policy.wrapper.empty() ? own_platform() : Platform{own_platform().cpu};
}

}  // namespace archgrid
