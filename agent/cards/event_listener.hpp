#pragma once

#include "core/base/files.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// The child of a CardWatch. Writes the line "listening", and then a line of JSON for each event, until SIGTERM.
/// Its last line is "used " and a ListedUse. `agent` is the id of the process below which the tests run.
void listen_to_cards(const Strings& uuids, unsigned agent, const Descriptor& output);

}  // namespace archgrid
