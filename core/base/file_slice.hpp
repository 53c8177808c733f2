#pragma once

#include <cstdint>

#include "core/base/files.hpp"

namespace archgrid {

/// A stretch of a file that may be larger than memory.
struct FileSlice {
  static constexpr std::size_t chunk_bytes = 4 << 20;

  static FileSlice whole(const fs::path& file) { return {file, 0, static_cast<std::int64_t>(fs::file_size(file))}; }

  /// Empty at the slice's end. Throws if the file has become shorter.
  std::string read(std::int64_t from, std::size_t limit = chunk_bytes) const;

  std::string sha256() const;

  fs::path file;
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
};

/// Makes the file, for its owner alone, if there is none.
void append_to_file(const fs::path& file, std::string_view bytes);

/// Whether the file is there, and long enough.
bool is_whole(const FileSlice& slice);

/// Zero if there is no such file.
std::int64_t size_of_file(const fs::path& file);

}  // namespace archgrid
