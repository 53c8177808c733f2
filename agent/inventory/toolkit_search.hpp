#pragma once

#include <map>
#include <string>
#include <vector>

#include "agent/inventory/nvcc.hpp"
#include "agent/inventory/toolkit_places.hpp"
#include "core/base/waiting.hpp"
#include "core/model/inventory.hpp"

namespace archgrid {

/// Finds the host's CUDA toolkits. For one thread.
class ToolkitFinder {
 public:
  /// Each path, like those in ARCHGRID_TOOLKITS, is a toolkit's root or an nvcc. Throws InputError for one without a
  /// working nvcc. With ARCHGRID_TOOLKIT_SEARCH=named, no other place is searched.
  explicit ToolkitFinder(Strings named_paths);

  /// Each installation once, preferred ones first. Cheap to repeat: an nvcc is asked again only when its file changes.
  std::vector<Toolkit> find();

  /// The last answer, if it is younger than `age` and none of its toolkits has changed. A search reads many folders.
  std::vector<Toolkit> find_recent(Milliseconds age);

 private:
  struct Remembered {
    std::string stamp;
    NvccAnswers answers;
  };

  const NvccAnswers& answers_of(const fs::path& nvcc);

  bool named_only_;
  std::vector<NvccCandidate> named_;
  std::map<fs::path, Remembered> remembered_;
  std::vector<Toolkit> recent_;
  std::string recent_stamp_;
  std::optional<SteadyClock::time_point> searched_at_;
};

}  // namespace archgrid
