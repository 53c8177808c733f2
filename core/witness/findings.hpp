#pragma once

#include "core/model/outcome.hpp"
#include "core/witness/refusal_rules.hpp"

namespace archgrid {

struct WitnessFindings {
  GpuWork work;
  std::vector<KernelUse> kernels;
  std::vector<Objection> objections;  // the grave ones first

  bool has_grave_objection() const { return !objections.empty() && objections[0].is_grave; }
};

/// An objection rests on what was seen, or on an absence from the driver's list; never on the witness's silence.
WitnessFindings weigh_testimony(const Testimony& testimony);

/// Only a pass is ever failed or warned of, so that other failures keep their causes.
void apply_findings(WitnessFindings findings, WitnessMode mode, AttemptResult& result);

}  // namespace archgrid
