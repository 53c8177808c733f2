#include "core/base/console.hpp"

#include <cstdlib>

#include <re2/re2.h>

namespace archgrid {

bool is_in_github_actions() {
  const char* value = std::getenv("GITHUB_ACTIONS");
  return value != nullptr && !std::string_view(value).empty() && std::string_view(value) != "false";
}

std::string for_console(std::string_view text) {
  // The runner's comparisons may skip invisible characters, so these skip all that are not plain ASCII.
  static const RE2 legacy_command(R"((#[^ -~]*#[^ -~]*)\[)", RE2::Latin1);
  static const RE2 command(R"((^|[\r\n])([^!-~\r\n]*:))", RE2::Latin1);
  std::string safe(text);
  if (!is_in_github_actions()) return safe;
  RE2::GlobalReplace(&safe, command, R"(\1| \2)");
  RE2::GlobalReplace(&safe, legacy_command, R"(\1 [)");
  return safe;
}

std::string json_for_console(std::string json) {
  static const RE2 bracket_in_text(R"((#[^ -~]*)\[)", RE2::Latin1);
  if (is_in_github_actions()) RE2::GlobalReplace(&json, bracket_in_text, R"(\1\\u005b)");
  return json;
}

}  // namespace archgrid
