#pragma once

#include "core/base/files.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

/// Follows one go at a step's script, to tell whether failed tests are all that went wrong with it. A known failure
/// excuses those tests, but neither another command's failure nor the commands that never ran.
class ScriptTrace {
 public:
  using Times = std::vector<fs::file_time_type>;

  /// `scratch` is a folder that the step can write to.
  explicit ScriptTrace(const fs::path& scratch);

  /// bash's arguments for running the script.
  Strings arguments(const fs::path& script_file) const;

  /// Completes "the step …"; empty if nothing else went wrong. `results_written` is when its result files were.
  std::string other_fault(const std::string& script, bool has_succeeded, const Times& results_written) const;

  /// False if the script got out of the trace, so that commands may have been cut off unseen.
  bool is_whole() const;

 private:
  fs::path folder_;  // goes with the work folder: the step may have made it a link
};

}  // namespace archgrid
