#pragma once

#include "core/base/json_fwd.hpp"
#include "core/model/artifact.hpp"
#include "core/model/commit.hpp"
#include "core/model/gpu_work.hpp"
#include "core/model/measurement.hpp"
#include "core/model/outputs.hpp"
#include "core/model/rehearsal.hpp"
#include "core/model/states.hpp"
#include "core/model/test_result.hpp"

namespace archgrid {

/// The end of a build (`built`, `build-failed`, `wrong-binary`) or of tests (`passed`, `failed`), or an `error`.
/// A build may find its cell `unsupported`, once it has seen the compiler and the toolkit.
/// Away from their build, tests may also find it a `wrong-binary` for their card, or what it needs `unavailable`.
struct Outcome {
  CellState state = CellState::error;
  std::string reason;
  std::optional<Cause> cause;
  std::string fix;
  Strings excerpt;  // the lines of the log that matter
  Strings warnings;
  Evidence evidence;
  GpuWork gpu_work;
  std::optional<Rehearsal> rehearsal;  // only with `built`, whose evidence names no card
};

/// On the cell's own card, or in a rehearsal.
inline bool have_tests_failed(const Outcome& outcome) {
  return outcome.rehearsal ? outcome.rehearsal->outcome == RehearsalOutcome::failed
                           : outcome.state == CellState::failed;
}

inline const std::optional<Cause>& cause_of(const Outcome& outcome) {
  return outcome.rehearsal ? outcome.rehearsal->cause : outcome.cause;
}

/// To be shown: with the reason, cause, fix and excerpt of its rehearsal, if that has not passed.
Outcome explained(Outcome outcome);

/// What an agent tells the server at the end of a phase.
struct AttemptResult {
  Outcome outcome;
  std::vector<TestResult> tests;  // of a rehearsal only the failed ones, which are not kept
  bool may_retry = true;          // for `error`: false if another attempt would end the same way
  std::optional<Artifact> artifact;
  bool needs_new_build = false;  // for `error`: the artifact is lost or damaged
  Strings newer_commits;         // those of the assignment's `earlier_commits` that git shows to be newer than its own
  std::vector<KernelUse> kernels;
  bool lacks_tools = false;  // for `error`: neither the host nor the setup or image has them, so it ends `unavailable`
  std::optional<std::vector<Commit>> commits;  // for the assignment's `commit_query`, parents first
  Outputs outputs;
  std::vector<Measurement> measurements;  // of the tests, after those of their build
  std::string lasting_warning;            // for `error`: the cell keeps it, however a later try at its tests ends
};

ARCHGRID_DECLARE_JSON(Outcome);
ARCHGRID_DECLARE_JSON(AttemptResult);

}  // namespace archgrid
