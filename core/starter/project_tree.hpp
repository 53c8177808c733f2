#pragma once

#include <optional>
#include <string>

#include "core/base/files.hpp"
#include "core/base/strings.hpp"
#include "core/matrix/document.hpp"

namespace archgrid {

/// A project's own files: not what it built, installed or took from others. Paths are relative to its folder, which is
/// ".". Nothing here throws for a file that is missing, unreadable or too large; such a file is empty.
class ProjectTree {
 public:
  explicit ProjectTree(fs::path root);

  const fs::path& root() const { return root_; }

  /// The files at or below `folder` whose path matches an RE2 pattern, the shallowest first.
  Strings find(const std::string& pattern, const std::string& folder = ".") const;

  // These four also see the files that `find` leaves out.
  bool has(const fs::path& file) const;
  /// Without a byte-order mark or carriage returns.
  std::string text(const fs::path& file) const;
  /// The same, without the lines that start with `#`.
  std::string code(const fs::path& file) const;
  /// Empty unless the file is YAML or JSON.
  std::optional<Node> document(const fs::path& file) const;

  /// Those that are not checked out.
  Strings missing_submodules() const;

 private:
  /// Adds a folder's files, and returns its subfolders.
  Strings list_folder(const fs::path& folder);

  fs::path root_;
  Strings submodules_;
  Strings files_;
};

/// "." for a file at the top.
std::string folder_of(const fs::path& file);

/// `path` as seen from the top, without "..", "./" or a final slash.
std::string path_within(const fs::path& folder, const fs::path& path);

/// Whether a path lies among examples, documentation or benchmarks.
bool is_side_material(const std::string& path);

/// One word for the shell, which no program takes for an option.
std::string path_word(const std::string& path);

/// A map's entry. It has no text and no children if the node lacks it or is no map.
const Node& entry_or_nothing(const Node& node, std::string_view key);

}  // namespace archgrid
