#pragma once

#include "agent/folders/work_folder.hpp"
#include "agent/launchers/local_launcher.hpp"
#include "core/carry/bundle_report.hpp"
#include "core/model/obstacle.hpp"

namespace archgrid {

/// A cell of a bundle, and how this machine would run it.
struct BundleChoice {
  const BundledCell* bundled = nullptr;
  PlannedCell cell;
  CellTools tools;  // with a toolkit, if this machine happens to have the build's
  std::optional<Obstacle> obstacle;
};

/// Tests a bundle's builds on this machine, with no server.
class BundleRunner {
 public:
  /// Throws InputError if the bundle's matrix is not valid.
  BundleRunner(const AgentSettings& settings, const Bundle& bundle);

  const Matrix& matrix() const { return matrix_; }

  /// The selected cells, in the matrix's order. Throws InputError if there are none.
  std::vector<BundleChoice> choose(const Selection& selection);

  /// Throws InputError for what the bundle must not do, before any of it has run.
  ReportedCell run(const BundleChoice& choice, const PhaseChannel& channel);

 private:
  fs::path folder_of_libraries(const Archive& archive, const std::stop_token& stop);

  const AgentSettings& settings_;
  const Bundle& bundle_;
  Matrix matrix_;
  LocalLauncher launcher_{settings_, ProvenCards::only_taken};
  std::string unpacked_libraries_;  // the SHA-256 of those that are in `libraries_`
  std::optional<WorkFolder> libraries_;
};

}  // namespace archgrid
