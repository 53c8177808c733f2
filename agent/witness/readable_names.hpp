#pragma once

#include <map>
#include <stop_token>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/witness/kernel_names.hpp"

namespace archgrid {

/// By symbol. A child process does the demangling, as a short symbol can stand for terabytes of text.
std::map<std::string, KernelName> readable_names(const Strings& symbols, const fs::path& temporary_parent,
                                                 const std::stop_token& stop);

/// The child's part: for each line of the file, a line with its readable name. A name that takes too long kills it.
void print_readable_names(const fs::path& symbols_file);

}  // namespace archgrid
