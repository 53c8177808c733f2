#pragma once

#include <optional>
#include <string>

namespace archgrid {

class Connection;

// What the server's own chores remember between restarts.

std::optional<std::string> find_note(Connection& connection, const std::string& key);
void save_note(Connection& connection, const std::string& key, const std::string& value);

}  // namespace archgrid
