#include "server/store/notes.hpp"

#include "server/store/connection.hpp"

namespace archgrid {

std::optional<std::string> find_note(Connection& connection, const std::string& key) {
  return connection.first([](const Rows& row) { return row.text("value"); }, "SELECT value FROM notes WHERE key = ?",
                          key);
}

void save_note(Connection& connection, const std::string& key, const std::string& value) {
  connection.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", key, value);
}

}  // namespace archgrid
