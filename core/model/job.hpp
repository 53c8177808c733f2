#pragma once

#include <variant>

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"
#include "core/cuda/arch.hpp"
#include "core/model/artifact.hpp"
#include "core/model/bisection.hpp"
#include "core/model/commit.hpp"
#include "core/model/selection.hpp"
#include "core/model/source.hpp"
#include "core/model/states.hpp"
#include "core/model/values.hpp"

namespace archgrid {

// What one claim does. `gpu` is the capability of the cards to use.

/// Builds a cell, and tests it on the same host.
struct WholeJob {
  std::optional<Arch> gpu;
  std::string build_lease;
  std::optional<std::string> test_lease;  // none to build only; granted now, so that tests need not wait for the server
};

/// Builds a cell, and sends the build to the server for other hosts to test.
struct BuildJob {
  std::string lease;
};

/// Tests what a BuildJob has made.
struct TestJob {
  std::optional<Arch> gpu;
  std::string lease;
  Artifact artifact;
};

/// Builds a cell for the bundle of `archgrid pack`.
struct PackJob {
  std::string lease;
};

using Job = std::variant<WholeJob, BuildJob, TestJob, PackJob>;

ARCHGRID_ENUM(JobKind, whole, build, test, pack);

/// Empty if the job does not have that phase.
std::optional<std::string> lease_of(const Job& job, Phase phase);

std::optional<Arch> gpu_of(const Job& job);

/// The answer to a claim. It holds no commands: the agent reads the steps from the source.
struct Assignment {
  std::int64_t run_id = 0;
  std::int64_t cell_id = 0;
  Job job;
  Source source;
  Trust trust = Trust::trusted;
  std::string matrix_digest;
  std::string matrix_text;  // only for a bundled suite, whose matrix can hold no steps
  Selection selection;
  Values values;
  std::int64_t lease_ms = 0;
  Strings lifted_quarantines;  // the ids of those that an admin has ended
  std::string ref;
  Strings earlier_commits;  // those whose results on that ref this run would replace
  std::optional<CommitQuery> commit_query;
  std::optional<ProbeOrder> probe;
  bool is_retry = false;  // an earlier try has ended in `error`
};

ARCHGRID_DECLARE_JSON(Assignment);

}  // namespace archgrid
