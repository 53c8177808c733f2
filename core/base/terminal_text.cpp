#include "core/base/terminal_text.hpp"

#include <re2/re2.h>

#include "core/base/json_fwd.hpp"

namespace archgrid {

std::string plain_text(std::string_view output) {
  static const RE2 controls(R"(\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\x{FFFE}\x{FFFF}])");
  auto text = as_utf8(output);
  RE2::GlobalReplace(&text, controls, "");
  return text;
}

}  // namespace archgrid
