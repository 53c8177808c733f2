#pragma once

#include "core/base/files.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// The child of a CardWatch. Writes the line "listening", and then a line of JSON for each event, until SIGTERM.
/// Its last line is "used " and a ListedUse, if it was to count processes.
void listen_to_cards(const Strings& uuids, bool counts_processes, const Descriptor& output);

}  // namespace archgrid
