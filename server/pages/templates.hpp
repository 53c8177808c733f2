#pragma once

#include <string>

#include "core/base/json_fwd.hpp"

namespace archgrid {

/// The text of `render_page`.
std::string fill_layout(const std::string& name, const std::string& title, const Json& data);

}  // namespace archgrid
