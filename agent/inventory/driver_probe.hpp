#pragma once

#include "agent/inventory/driver_reading.hpp"
#include "process/process.hpp"

namespace archgrid {

// The driver is asked by child processes, hidden commands of archgrid's own, so only the archgrid binary may call
// these. They throw InputError if ARCHGRID_DRIVER_TIMEOUT_S, the time limit, is not a number of seconds.

Command driver_child(const Strings& arguments);

/// Completes "the child …", for one that gave no answer.
std::string describe_failure(const CapturedProcess& child);

/// A hang, a crash or an NVML error becomes its `problem`. Cards that CUDA_VISIBLE_DEVICES hides are left out.
DriverReading read_driver();

inline DriverInfo probe_driver() { return read_driver().info; }

}  // namespace archgrid
