#pragma once

#include "core/base/files.hpp"
#include "core/matrix/matrix.hpp"

namespace archgrid {

/// The files to keep of a cell whose steps have ended.
struct FoundOutputs {
  std::map<std::string, fs::path> files;  // by their paths in the source; regular files, without links
  Strings left_out;
  Strings unmatched_rules;

  /// Past a limit, only that there are more is noted.
  void leave_out(const std::string& path, const std::string& reason);
};

enum class Ending : std::uint8_t { success, failure, build_failure };

/// Rules start from `step_folder`. Nothing outside `source` is ever read, or even named. After a failed build, the logs
/// of CMake, configure and Meson are found without a rule.
FoundOutputs search_outputs(const fs::path& source, const fs::path& step_folder, const std::vector<OutputRule>& rules,
                            Ending ending);

}  // namespace archgrid
