#pragma once

#include "core/base/files.hpp"

namespace archgrid {

/// Copies one consistent snapshot of the folder's database to a new private file, which appears only once it is whole.
/// It works beside a live server, and leaves the schema as it is.
void back_up(const fs::path& data_folder, const fs::path& backup);

/// Checks a backup, and makes it the database of a folder that has none.
void restore(const fs::path& backup, const fs::path& data_folder);

}  // namespace archgrid
