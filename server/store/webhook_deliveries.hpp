#pragma once

#include <string>

namespace archgrid {

class Connection;

/// False for a delivery that has come before, under this id or another.
bool note_delivery(Connection& connection, const std::string& id, const std::string& body_sha256);

}  // namespace archgrid
