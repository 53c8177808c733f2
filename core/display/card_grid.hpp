#pragma once

#include <set>

#include "core/display/cell_look.hpp"

namespace archgrid {

/// The grid that people see. Its columns are the cards that cells ran on, or were meant for, unless another key is
/// chosen.
struct CardGrid {
  struct Column {
    std::string name;   // "toolkit=13"
    std::string title;  // "CUDA 13"
    std::string cards;  // their common names
  };
  struct Row {
    Values values;                   // all but the column's
    std::vector<const Cell*> cells;  // null where there is no such combination
  };

  Strings axes;  // the keys that can be chosen
  std::string column_key;
  std::string row_key;
  std::vector<Column> columns;
  Strings row_axes;               // the keys that the rows have, with `row_key` first
  std::vector<Row> rows;          // those with one value of `row_key` are together
  bool has_rehearsal = false;     // so it needs the caveat
  std::set<std::int64_t> behind;  // the cells that are from an older commit than others; for the caller to fill

  /// For a drawing that has room only for a symbol and a word. `cell` may be null.
  CellLook look_at(const Cell* cell) const;
};

/// Empty keys pick the defaults. Throws InputError for a key that no cell has. The grid points into `cells`.
CardGrid arrange_cells(const std::vector<Cell>& cells, const Strings& keys, const std::string& row_key = "",
                       const std::string& column_key = "");

}  // namespace archgrid
