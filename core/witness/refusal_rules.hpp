#pragma once

#include "core/model/gpu_work.hpp"
#include "core/model/states.hpp"
#include "core/witness/testimony.hpp"

namespace archgrid {

/// Something that the witness holds against a pass.
struct Objection {
  Cause cause = Cause::gpu_not_used;
  bool is_grave = false;  // it fails the cell with `witness: on`, and not only with `strict`
  std::string reason;
  std::string fix;
};

struct JudgedRefusal {
  RefusedLaunch launch;
  Objection objection;
};

/// The grave ones first. `has_gap`: some of the tests' work is known to have gone unseen.
std::vector<JudgedRefusal> judge_refusals(const Testimony& testimony, bool has_gap);

}  // namespace archgrid
