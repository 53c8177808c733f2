#pragma once

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

// Of one attempt.
inline constexpr std::size_t max_output_files = 1000;
inline constexpr std::int64_t max_output_bytes = std::int64_t{4} << 30;
inline constexpr std::size_t max_output_path_bytes = 1024;
inline constexpr std::size_t max_listed_omissions = 50;

/// How a file may be shown. The server tells it from the bytes, never from the name.
ARCHGRID_ENUM(OutputKind, binary, text, png, jpeg, gif, webp);

struct OutputFile {
  std::string path;  // from the source's root
  std::int64_t bytes = 0;
  std::string sha256;
  OutputKind kind = OutputKind::binary;
};

/// What an attempt has kept. The files' bytes travel as one stream, in this order.
struct Outputs {
  std::vector<OutputFile> files;
  Strings left_out;  // "PATH: why"

  bool is_empty() const { return files.empty() && left_out.empty(); }
  std::int64_t bytes() const;
  /// Keeps none of the files, and says why.
  void drop_files(const std::string& reason);
};

ARCHGRID_DECLARE_JSON(OutputFile);
ARCHGRID_DECLARE_JSON(Outputs);

/// Relative, normal and printable, and outside any .git, so that it is safe to write below a folder.
bool is_output_path(const std::string& path);

/// From a file's first bytes.
OutputKind kind_of_output(std::string_view start);

}  // namespace archgrid
