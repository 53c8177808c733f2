#pragma once

#include "core/model/outcome.hpp"

namespace archgrid {

// Building ahead slows a host's other work, so a time-out beside it may not be the code's fault.

/// The error to report in place of a phase that has run out of time there. It keeps the evidence.
AttemptResult timed_out_in_crowd(const Outcome& ending, const std::string& host);

/// Tests whose first failure is a time-out become an error, and so are tried again alone. A failure before any
/// time-out stands.
AttemptResult tests_in_crowd(AttemptResult result, const std::string& host);

}  // namespace archgrid
