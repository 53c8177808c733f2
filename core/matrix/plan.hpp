#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/json_fwd.hpp"
#include "core/matrix/matrix.hpp"
#include "core/model/demand.hpp"
#include "core/model/measure_rule.hpp"
#include "core/model/selection.hpp"

namespace archgrid {

struct PlannedCell {
  Values values;
  Demand demand;
  std::optional<std::string> unsupported;  // the reason
  bool required = false;
  std::vector<Expectation> expectations;
  std::optional<SanitizerTool> sanitizer;

  /// The same for those cells of a run that one build serves.
  std::string build_key() const;
};

struct Plan {
  std::string name;
  Strings keys;
  std::vector<PlannedCell> cells;
  Strings unchecked;      // requirements and expectations of cells that the selection left out
  Strings warnings;       // of what may make its results say less than they seem to
  MeasureRules measure;   // those that check something; not in JSON
  bool is_whole = false;  // the selection has left out no cell; not in JSON
};
ARCHGRID_DECLARE_JSON(PlannedCell);
ARCHGRID_DECLARE_JSON(Plan);

/// Why a cell that is to be rehearsed, and names a card, can only be built; empty if nothing is in the way.
std::optional<std::string> why_not_rehearsed(const Demand& demand);

/// Throws InputError if the selection names an unknown key or value, or leaves no cell.
Plan make_plan(const Matrix& matrix, const Selection& selection);

/// That plan's first cell with these values, if it has one, without the work for all the others.
std::optional<PlannedCell> plan_one_cell(const Matrix& matrix, const Selection& selection, const Values& values);

}  // namespace archgrid
