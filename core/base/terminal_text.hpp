#pragma once

#include <string>
#include <string_view>

namespace archgrid {

/// A program's output as UTF-8, without colour codes or any control character but tab and newline. XML can hold all of
/// it.
std::string plain_text(std::string_view output);

}  // namespace archgrid
