#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/cuda/arch.hpp"
#include "core/model/inventory.hpp"
#include "core/model/selection.hpp"
#include "core/model/source.hpp"
#include "core/model/states.hpp"

namespace archgrid {

// What clients and agents send to the server. Each can be repeated safely.

inline constexpr int protocol_version = 1;
inline constexpr std::int64_t max_log_bytes = 128 << 20;  // of one attempt
inline constexpr std::size_t max_log_chunk_bytes = 1 << 20;
inline constexpr std::size_t max_attempt_result_bytes = 256 << 20;

/// Where a run's code stands in its repository.
struct Provenance {
  std::string ref;   // such as refs/heads/main
  std::string base;  // the ref or commit that it would be merged into
  std::optional<std::int64_t> pull_request;
  bool dirty = false;
  Trust trust = Trust::trusted;
  std::optional<std::int64_t> bisection_id;  // of which the run is a probe; only the server sets it
};

/// What a run's results count for. Only those of a `branch` run speak for its branch or tag. A `probe` answers one
/// question, about uncommitted changes, a fork's commit, or a commit of a bisection.
ARCHGRID_ENUM(RunPurpose, branch, pull_request, probe, contributed);

RunPurpose purpose_of(const Provenance& provenance);

/// What a job on GitHub adds to its request. Verified claims overrule it.
struct GithubJob {
  std::int64_t workflow_run = 0;
  std::string head_commit;  // of a pull request whose merge is tested
  std::string approver;     // the login of the user who lets a fork run
  bool is_routine = false;  // it repeats a commit on a schedule, so GitHub hears only of a change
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

/// Whether a host that is at work would build a cell whose tests cannot start yet. With `always` even a cell for a free
/// card, or for none, would have to wait.
ARCHGRID_ENUM(BuildsAhead, never, for_busy_cards, always);

struct Claim {
  int protocol = 0;
  std::string host;
  std::string agent_id;
  std::string claim_id;                  // a repeat gets the same assignment
  Phase phase = Phase::build;            // `test` takes only carried builds, and `build` any work
  std::vector<Arch> busy_capabilities;   // those of which the host has no card free
  std::vector<std::int64_t> held_cells;  // those that it is working on, or has yet to deliver
  BuildsAhead builds_ahead = BuildsAhead::never;
};

ARCHGRID_DECLARE_JSON(Provenance);
ARCHGRID_DECLARE_JSON(GithubJob);
ARCHGRID_DECLARE_JSON(RunRequest);
ARCHGRID_DECLARE_JSON(Registration);
ARCHGRID_DECLARE_JSON(Claim);

}  // namespace archgrid
