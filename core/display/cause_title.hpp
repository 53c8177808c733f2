#pragma once

#include "core/model/states.hpp"

namespace archgrid {

/// A few plain words, to stand beside the cause's id.
const char* title_of(Cause cause);

}  // namespace archgrid
