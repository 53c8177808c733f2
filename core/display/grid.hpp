#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/values.hpp"

namespace archgrid {

/// Cells laid out with one key's values as columns, and all other values as rows.
struct Grid {
  struct Row {
    Values values;
    std::string label;
    std::vector<std::optional<std::size_t>> cells;  // for each column, an index into the input
  };

  Strings columns;
  std::vector<Row> rows;
};

/// The columns are architectures by default.
Grid lay_out_grid(const std::vector<Values>& cells, const Strings& keys, std::string column_key = "");

}  // namespace archgrid
