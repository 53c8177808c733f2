#pragma once

#include <functional>

#include "cli/options.hpp"

namespace archgrid {

/// Adds a command's options for printing the list `key` of an API path: as a table, or with --json as it came.
void make_listing(const CommandLine& command, const std::string& path, const char* key, const Strings& headings,
                  const std::function<Strings(const Json& item)>& row_of);

}  // namespace archgrid
