#pragma once

#include <variant>

#include "agent/base/host_lack.hpp"
#include "agent/inventory/host_environment.hpp"
#include "agent/reuse/cache_grant.hpp"
#include "agent/surroundings/local_image.hpp"
#include "core/base/json_fwd.hpp"
#include "core/cuda/arch.hpp"
#include "core/matrix/matrix.hpp"
#include "core/matrix/plan.hpp"
#include "core/model/outcome.hpp"
#include "process/process.hpp"

namespace archgrid {

/// What a host has chosen for a cell.
struct CellTools {
  std::optional<Arch> gpu;   // the capability to use
  DriverVersion driver;      // that of its host, if it is known
  std::optional<Arch> arch;  // with `native` resolved
  std::optional<Toolkit> toolkit;
  std::optional<Compiler> compiler;
  std::string shortage;  // in words: what the host lacks, and the cell's setup or image must bring
  std::optional<LocalImage> image;
};

struct CellFolders {
  fs::path work;
  fs::path alias;  // the path of `work` that the steps see, where that is another
  fs::path steps;  // where they start
  Paths borrowed_objects;
  fs::path libraries;  // that a bundle has brought

  fs::path source() const { return work / "source"; }
};

/// A cell whose source is in place, for any machine that sees its folders.
struct PreparedCell {
  Matrix matrix;
  Selection selection;
  PlannedCell planned;
  Trust trust = Trust::trusted;
  CellTools tools;
  CellFolders folders;
  std::optional<HostLack> lack_in_source;  // some files could not be fetched, so a failure proves nothing
  Strings only_tests;                      // a probe needs no others
};

/// Where a build's tests will run.
enum class Destination : std::uint8_t { same_machine, other_node, other_host, bundle };

struct BuildOrder {
  Destination destination = Destination::same_machine;
  fs::path artifact_file;           // for another host, or a bundle
  std::optional<CacheGrant> cache;  // only on the agent's own machine, as are the following
  bool shares_cores = false;        // with the project's other builds
  bool is_ahead = false;            // of an earlier cell, which has the processor first
};

enum class BuiltOn : std::uint8_t { this_machine, another_machine };

struct TestOrder {
  BuildRecord record;
  BuiltOn built_on = BuiltOn::this_machine;
  fs::path jit_cache;  // for a rehearsal on the agent's own machine
};

/// All that it takes to build or test a cell.
struct PhaseOrder {
  PreparedCell cell;
  std::variant<BuildOrder, TestOrder> task;

  Phase phase() const { return std::holds_alternative<BuildOrder>(task) ? Phase::build : Phase::test; }
  bool takes_cards() const { return phase() == Phase::test && !cell.planned.demand.gpus.is_none(); }
};

struct PhaseResult {
  AttemptResult attempt;
  BuildRecord record;                // of a build
  bool has_build_timed_out = false;  // known only on the agent's own machine
};

ARCHGRID_DECLARE_JSON(PreparedCell);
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

}  // namespace archgrid
