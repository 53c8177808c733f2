#pragma once

#include <stop_token>
#include <string>

#include "agent/base/host_lack.hpp"
#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"

namespace archgrid {

/// `busy`: another program has all of the card's memory, or has it exclusively. `impossible`: the driver lacks its
/// compiler for PTX, which says nothing of the card. `not_set_up`: CUDA cannot start on this host, whatever the card.
ARCHGRID_ENUM(CanaryState, failed, busy, impossible, not_set_up, passed);

struct CanaryResult {
  CanaryState state = CanaryState::failed;
  std::string reason;
  bool was_listed = false;  // the driver named it among the card's processes
  std::string command;      // for `not_set_up`: what mends it

  HostLack lack() const { return {"CUDA cannot start: " + reason, command, "", Cause::driver_broken}; }
};

ARCHGRID_DECLARE_JSON(CanaryResult);

/// Runs a small kernel on the card, from a child process, and checks what it wrote. Throws on `stop`.
CanaryResult run_canary(const std::string& uuid, const std::stop_token& stop);

/// The child's part, on the first card that CUDA shows.
CanaryResult run_canary_in_this_process();

}  // namespace archgrid
