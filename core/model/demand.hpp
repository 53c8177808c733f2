#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/base/json_fwd.hpp"
#include "core/base/strings.hpp"
#include "core/model/gpu_work.hpp"

namespace archgrid {

/// A build that waits for its tests.
struct CarriedBuild {
  std::string toolkit;  // the exact version
  std::string work_root;
  std::map<std::string, std::string> lacks;  // by host, what it has found that it lacks
};
ARCHGRID_DECLARE_JSON(CarriedBuild);

/// What a cell asks of a host.
struct Demand {
  std::string arch;     // a target, "native", or empty
  std::string gpu;      // a capability, or "any"
  std::string toolkit;  // a version prefix
  std::string driver;   // a version prefix
  Strings needs;
  int gpus = 1;
  bool has_tests = false;
  bool is_carried = false;  // one host may build it and another test it
  std::optional<CarriedBuild> build;
  WitnessMode witness = WitnessMode::on;

  bool tests_on_card() const { return has_tests && gpus > 0; }
  bool needs_card() const { return tests_on_card() || arch == "native"; }
};
ARCHGRID_DECLARE_JSON(Demand);

/// Why CUDA rules the cell out on any host; empty if it does not.
std::optional<std::string> why_unsupported(const Demand& demand);

}  // namespace archgrid
