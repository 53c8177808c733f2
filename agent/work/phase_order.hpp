#pragma once

#include "agent/inventory/host_environment.hpp"
#include "agent/reuse/cache_grant.hpp"
#include "core/matrix/plan.hpp"
#include "core/model/messages.hpp"
#include "process/process.hpp"

namespace archgrid {

/// All that it takes to build or test a cell whose work folder is ready, on any machine that sees that folder.
struct PhaseOrder {
  Phase phase = Phase::build;
  Matrix matrix;
  Selection selection;
  PlannedCell cell;
  Trust trust = Trust::trusted;
  std::string gpu;     // the capability to use; empty to use no card
  std::string driver;  // that of its host, if it is known
  std::string arch;    // with `native` resolved
  std::optional<Toolkit> toolkit;
  fs::path folder;
  fs::path alias;  // the path that the build saw, where that is another
  fs::path step_folder;
  Paths borrowed_objects;
  Strings newer_commits;            // for the report
  fs::path library_folder;          // that a bundle has brought
  fs::path artifact_file;           // for a build that is carried
  bool tests_elsewhere = false;     // than on the machine that builds
  BuildRecord record;               // for tests
  std::optional<CacheGrant> cache;  // only for the agent's own machine
};

struct PhaseResult {
  AttemptReport report;
  BuildRecord record;  // of a build
};

ARCHGRID_DECLARE_JSON(PhaseOrder);
ARCHGRID_DECLARE_JSON(PhaseResult);

/// How a running phase is heard and ended.
struct PhaseChannel {
  OutputSink log;
  std::function<void(const std::string&)> tell;  // what it waits for, or nothing
  std::stop_token stop;
  std::stop_token agent_stop;  // the part of `stop` that also forbids a last look at the card
  std::stop_token drain;
  std::vector<int> locks;
  fs::path spool_folder;  // lasts until the cell has been reported, and no longer
};

/// The cell as this machine's own expansion has it. Throws RefusedWork if there is none.
PlannedCell own_cell(const Matrix& matrix, const Selection& selection, const Values& values);

AttemptReport report_of_error(const std::exception& error);

}  // namespace archgrid
