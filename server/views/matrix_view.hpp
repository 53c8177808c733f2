#pragma once

#include <string>

#include "server/views/board.hpp"
#include "server/views/paging.hpp"

namespace archgrid {

/// The current results of a branch or tag. In JSON, each cell is an entry with its `newer` and its digest.
struct MatrixView {
  Board board;
  std::string summary;
  std::string sentence;
  NextOffset next_offset;
};

std::string encode(const MatrixView& view);

/// With all its cells, and the contributed ones: the default grid gets those of every ref.
MatrixView matrix_view(Connection& connection, const Project& project, const std::string& ref);

}  // namespace archgrid
