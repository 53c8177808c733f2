#pragma once

#include "core/lifecycle/cell_event.hpp"
#include "core/model/outcome.hpp"
#include "core/model/run.hpp"

namespace archgrid {

inline constexpr int max_tries = 3;

/// A cell after an event, and what that means for its attempts.
struct Transition {
  Cell cell;
  std::optional<Outcome> ends_attempts;  // those that are open end so, and reserved tests are dropped
  bool starts_tests = false;             // those that were reserved with the build
};

/// Whether the event can happen to the cell as it is. Nothing happens to one that has ended.
bool can_happen(const CellEvent& event, const Cell& cell);

/// The one way in which a cell changes. Empty if the event cannot happen to it. Throws InputError for a result that
/// its own evidence does not bear out.
std::optional<Transition> transition(Cell cell, const CellEvent& event);

/// Whether the end of a build job also holds for the cells that wait for the same build.
bool is_shared_with_siblings(const AttemptResult& result, JobKind job);

/// What becomes of a lapsed attempt that is not revived.
Outcome silence_of(const std::string& host);

}  // namespace archgrid
