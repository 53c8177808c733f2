#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>
#include "core/bisection/commit_range.hpp"
#include "core/model/bisection.hpp"

namespace archgrid {

struct Probe {
  std::string commit;
  ProbeResult result = ProbeResult::missed;
};

/// All that a bisection knows.
struct Search {
  std::string good;
  std::string bad;
  std::optional<CommitRange> range;  // the agent of the first probe lists it
  std::vector<Probe> probes;         // oldest first, without the two results from which it started
  bool is_narrowed = false;          // probes run only the failing tests
  bool was_flaky = false;            // by the combination's history
};

struct ProbeCommit {
  std::string commit;
};

/// The failing tests do not behave alone as they did among the others, so the search starts again with all.
struct Widen {};

using SearchStep = std::variant<ProbeCommit, Widen, BisectionAnswer>;

/// Runs the good commit again, halves the range, and repeats the results on both sides of the answer before it gives
/// that.
SearchStep next_step(const Search& search);

}  // namespace archgrid
