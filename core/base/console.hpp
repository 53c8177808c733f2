#pragma once

#include <string>
#include <string_view>

namespace archgrid {

bool is_in_github_actions();

/// GitHub's runner obeys a line that starts with "::", and "##[" anywhere. There, this breaks both up; elsewhere it
/// changes nothing. All output that may quote a project goes through it.
std::string for_console(std::string_view text);

/// The same for one line of JSON, whose meaning it keeps.
std::string json_for_console(std::string json);

}  // namespace archgrid
