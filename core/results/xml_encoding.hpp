#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace archgrid {

/// The document in UTF-8, if its declaration names an encoding that is no Unicode one, such as windows-1252. Bytes
/// that this lacks become U+FFFD. Throws InputError for an encoding that the system does not know.
std::optional<std::string> recoded_as_utf8(std::string_view xml);

}  // namespace archgrid
