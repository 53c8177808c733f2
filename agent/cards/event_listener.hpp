#pragma once

#include "core/base/files.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// The child of a CardWatch. Writes the line "listening", and then a line of JSON for each event, until SIGTERM.
void listen_to_cards(const Strings& uuids, const Descriptor& output);

}  // namespace archgrid
