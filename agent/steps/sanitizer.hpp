#pragma once

#include <optional>
#include <string_view>

#include "agent/base/host_lack.hpp"
#include "core/matrix/matrix.hpp"

namespace archgrid {

Strings under_sanitizer(SanitizerTool tool, const Strings& argv);

/// The exit code alone would not do, as a failed test also explains that.
bool is_sanitizer_summary_of_errors(std::string_view line);

/// For a line in which compute-sanitizer says that it cannot work here. It counts that among the program's errors.
std::optional<HostLack> lack_told_by_sanitizer(std::string_view line);

}  // namespace archgrid
