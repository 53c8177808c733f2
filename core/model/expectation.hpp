#pragma once

#include <optional>
#include <string>

#include "core/base/json_fwd.hpp"
#include "core/model/states.hpp"
#include "core/model/values.hpp"

namespace archgrid {

/// A known failure. It matches only if every field that it gives does.
struct Expectation {
  Values where;
  std::string test;  // a shell-style pattern
  std::optional<Cause> cause;
  std::string reason;
};
ARCHGRID_DECLARE_JSON(Expectation);
ARCHGRID_DECLARE_JSON_TEXT(std::vector<Expectation>);

}  // namespace archgrid
