#pragma once

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

/// What one run of a commit says about the failure that is sought.
ARCHGRID_ENUM(ProbeResult, good, bad,
              unclear,  // it has failed in another way, or passed only on a retry
              missed);  // no host has run it to an end

/// `environment`: the good commit fails now too. `candidates`: one of several commits, which cannot be told apart.
ARCHGRID_ENUM(BisectionOutcome, found, candidates, environment, inconclusive);

struct BisectionAnswer {
  BisectionOutcome outcome = BisectionOutcome::inconclusive;
  Strings candidates;  // oldest first; with `found`, the first bad commit alone
  std::string reason;  // why it is not one commit
};

ARCHGRID_DECLARE_JSON(BisectionAnswer);

/// What only the assignment of a bisection's probe has. Its agent uses the commit's own matrix file.
struct ProbeOrder {
  Strings only_tests;  // others may be left out
};

ARCHGRID_DECLARE_JSON(ProbeOrder);

}  // namespace archgrid
