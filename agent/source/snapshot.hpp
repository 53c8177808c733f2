#pragma once

#include "agent/folders/work_folder.hpp"
#include "core/base/files.hpp"
#include "core/matrix/matrix.hpp"
#include "core/model/messages.hpp"

namespace archgrid {

/// A working tree as it was at one moment, so that edits made during a run reach none of its cells.
struct Snapshot {
  /// Copies the git repository around the source folder, without what git ignores; outside git, the folder itself.
  /// `matrix_file` is absolute. Nothing below `left_out` is copied.
  Snapshot(const fs::path& matrix_file, Matrix parsed_matrix, const fs::path& left_out, const fs::path& work_root);

  WorkFolder copy;
  fs::path step_folder;  // from the copy's root
  Matrix matrix;
  Source source;
  Provenance provenance;
  Strings warnings;
};

}  // namespace archgrid
