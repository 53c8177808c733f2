#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/artifact.hpp"
#include "core/model/gpu_work.hpp"
#include "core/model/selection.hpp"
#include "core/model/source.hpp"
#include "core/model/test_result.hpp"
#include "core/model/values.hpp"

namespace archgrid {

// What clients and agents send to the server, and what agents get back. Each can be repeated safely.

inline constexpr int protocol_version = 1;
inline constexpr std::int64_t max_log_bytes = 128 << 20;  // of one attempt
inline constexpr std::size_t max_log_chunk_bytes = 1 << 20;
inline constexpr std::size_t max_attempt_report_bytes = 256 << 20;

/// Where a run's code stands in its repository.
struct Provenance {
  std::string ref;   // such as refs/heads/main
  std::string base;  // the ref or commit that it would be merged into
  std::optional<std::int64_t> pull_request;
  bool dirty = false;
  Trust trust = Trust::trusted;
};

/// Only clean, trusted runs outside pull requests speak for their branch or tag.
inline bool updates_branch(const Provenance& provenance) {
  return provenance.trust == Trust::trusted && !provenance.dirty && !provenance.pull_request;
}

/// What a job on GitHub adds to its request. Verified claims overrule it.
struct GithubJob {
  std::int64_t workflow_run = 0;
  std::string head_commit;  // of a pull request whose merge is tested
  std::string approver;     // the login of the user who lets a fork run
};

struct RunRequest {
  std::string request_id;  // a repeat gets the first request's run
  Source source;           // the server fills it in for a bundled suite
  std::string matrix_text;
  Selection selection;
  Provenance provenance;
  bool supersedes = false;  // it cancels, and is cancelled by, such runs of other commits of its ref or pull request
  GithubJob github;
};

struct Registration {
  int protocol = 0;
  std::string host;
  std::string agent_id;  // tells apart two agents that chose one name
  std::string release;
  Inventory inventory;
};

struct Claim {
  int protocol = 0;
  std::string host;
  std::string agent_id;
  std::string claim_id;                  // a repeat gets the same assignment
  Phase phase = Phase::build;            // `test` takes only carried builds, and `build` any work
  Strings busy_capabilities;             // those of which the host has no card free
  std::vector<std::int64_t> held_cells;  // those that it is working on, or has yet to deliver
};

/// It holds no commands: the agent reads the steps from the source.
struct Assignment {
  std::int64_t run_id = 0;
  std::int64_t cell_id = 0;
  Source source;
  Trust trust = Trust::trusted;
  std::string matrix_digest;
  std::string matrix_text;  // only for a bundled suite, whose matrix can hold no steps
  Selection selection;
  Values values;
  std::string gpu;          // the capability to use; empty to use no card
  std::string build_lease;  // empty to test `artifact`
  std::string test_lease;   // empty to build only; granted now, so that tests need not wait for the server
  std::int64_t lease_ms = 0;
  Strings lifted_quarantines;  // the ids of those that an admin has ended
  bool makes_artifact = false;
  std::optional<Artifact> artifact;
  std::string ref;
  Strings earlier_commits;  // those whose results on that ref this run would replace
};

/// The end of a build (`built`, `build-failed`, `wrong-binary`) or of tests (`passed`, `failed`), or an `error`.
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
};

struct AttemptReport {
  Outcome outcome;
  std::vector<TestResult> tests;
  bool may_retry = true;  // for `error`: false if another attempt would end the same way
  std::optional<Artifact> artifact;
  bool needs_new_build = false;  // for `error`: the artifact is lost or damaged
  Strings newer_commits;         // those of the assignment's `earlier_commits` that git shows to be newer than its own
  std::vector<KernelUse> kernels;
};

ARCHGRID_DECLARE_JSON(Provenance);
ARCHGRID_DECLARE_JSON(GithubJob);
ARCHGRID_DECLARE_JSON(RunRequest);
ARCHGRID_DECLARE_JSON(Registration);
ARCHGRID_DECLARE_JSON(Claim);
ARCHGRID_DECLARE_JSON(Assignment);
ARCHGRID_DECLARE_JSON(Outcome);
ARCHGRID_DECLARE_JSON(AttemptReport);

}  // namespace archgrid
