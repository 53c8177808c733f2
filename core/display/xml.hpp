#pragma once

#include <pugixml.hpp>
#include <sstream>
#include <string>

#include "core/base/terminal_text.hpp"

namespace archgrid {

/// Users' text, without the control characters that XML cannot hold.
inline void set_attribute(pugi::xml_node node, const char* name, std::string_view text) {
  node.append_attribute(name) = plain_text(text).c_str();
}

inline void set_text(pugi::xml_node node, std::string_view text) { node.text() = plain_text(text).c_str(); }

inline std::string xml_text(const pugi::xml_document& document) {
  std::ostringstream stream;
  document.save(stream, " ");
  return stream.str();
}

}  // namespace archgrid
