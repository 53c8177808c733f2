#pragma once

#include <functional>
#include <string>

namespace archgrid {

/// Gets a path below /api/v1/, from a server or a data folder, and returns the body.
using ApiReader = std::function<std::string(const std::string& path)>;

}  // namespace archgrid
