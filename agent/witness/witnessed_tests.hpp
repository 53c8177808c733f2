#pragma once

#include "agent/witness/witness_folder.hpp"
#include "core/witness/test_attribution.hpp"
#include "core/witness/testimony.hpp"

namespace archgrid {

/// Runs a cell's test steps with the witness in their processes, wherever it would not change what they do.
class WitnessedTests {
 public:
  WitnessedTests(const Recipe& recipe, const StepRunner& runner) : recipe_(recipe), runner_(runner) {}

  /// Fills in the testimony's `observation`, or its `absence`.
  AttemptResult run(const fs::path& cupti, WitnessFolder::CuptiPlace place, Testimony& testimony);

  const TestAttribution& attribution() const { return attribution_; }

 private:
  std::string reason_to_stay_out() const;

  const Recipe& recipe_;
  const StepRunner& runner_;
  TestAttribution attribution_;
};

}  // namespace archgrid
