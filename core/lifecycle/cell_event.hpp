#pragma once

#include "core/cuda/arch.hpp"
#include "core/model/job.hpp"
#include "core/model/outcome.hpp"

namespace archgrid {

// All that can happen to a cell. A result is only referred to, as it may hold half a million tests.

/// CUDA rules the cell out on any host.
struct RuledOut {
  std::string reason;
};

/// No known host could ever serve it.
struct Unservable {
  std::string reason;
};

/// Its card or host has been away for too long.
struct WaitedTooLong {
  std::string reason;
};

struct Claimed {
  std::string host;
  JobKind job = JobKind::whole;
};

/// Its agent tells what it waits for, or nothing.
struct Waiting {
  std::string reason;
};

/// Its agent tells how the build has ended.
struct BuildEnded {
  std::reference_wrapper<const AttemptResult> result;
  JobKind job = JobKind::whole;
  bool has_test_lease = false;
  int earlier_errors = 0;  // of the cell's attempts
};

/// The same for the tests.
struct TestsEnded {
  std::reference_wrapper<const AttemptResult> result;
  JobKind job = JobKind::whole;
  std::optional<Arch> gpu;  // the capability that they were to use
  int earlier_errors = 0;
  Strings lasting_warnings;  // of the cell's attempts
};

/// Another cell's build, which serves this one too, has been made or has failed.
struct SiblingBuilt {
  std::reference_wrapper<const AttemptResult> result;
  std::string host;
};

/// The server no longer has the carried build.
struct BuildLost {};

/// Its agent has been silent for a whole lease. Its attempts stay open until another claim takes the cell.
struct Lapsed {
  int earlier_errors = 0;
};

/// That agent has been heard again.
struct Revived {
  std::string host;
  Phase phase = Phase::build;
};

/// Its host was paused or retired, which costs the cell no try.
struct TakenBack {
  std::string reason;
};

struct Cancelled {
  std::string reason;
};

/// A bundle's report tells how its tests have ended.
struct Contributed {
  std::reference_wrapper<const AttemptResult> result;
  std::string host;
};

using CellEvent = std::variant<RuledOut, Unservable, WaitedTooLong, Claimed, Waiting, BuildEnded, TestsEnded,
                               SiblingBuilt, BuildLost, Lapsed, Revived, TakenBack, Cancelled, Contributed>;

}  // namespace archgrid
