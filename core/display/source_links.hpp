#pragma once

#include <string>
#include <vector>

#include "core/model/source.hpp"

namespace archgrid {

/// The commit's page on its forge. Empty for a repository on a disk, and for a source that is no commit. A host is
/// taken to have GitHub's addresses, unless it is GitLab by its name, Codeberg or Bitbucket.
std::string commit_url(const Source& source);

/// The text with each path into a work folder shortened to start at the source's root.
std::string from_source_root(std::string text);

struct TextPiece {
  std::string text;
  std::string url;  // of a line of the commit; empty for other text
};

/// The same, cut into pieces. Only a path with a line's number gets an address, and none in a folder that builds
/// usually make. Nor does a relative path, since the folder that it starts from is not known.
std::vector<TextPiece> with_source_links(const std::string& text, const Source& source);

}  // namespace archgrid
