#pragma once

#include <optional>

#include "core/binaries/module.hpp"
#include "core/cuda/driver_need.hpp"
#include "core/model/inspection.hpp"

namespace archgrid {

/// Where code is to load.
struct LoadTarget {
  std::optional<Arch> card;
  DriverVersion driver;
  PtxJit ptx_jit = PtxJit::allow;
};

/// The modules that a verdict covers: those with kernels or symbols, each once.
std::vector<const Module*> counted_modules(const Binary& binary);

InspectedBinary inspect_binary(const Binary& binary, const LoadTarget& target);

/// Leaves out those with no module that counts.
std::vector<InspectedBinary> inspect_binaries(const std::vector<Binary>& binaries, const LoadTarget& target);

ModuleCounts count_modules(const std::vector<InspectedBinary>& binaries);

/// `no-code` where there are no modules.
LoadVerdict verdict_of(const ModuleCounts& counts);

}  // namespace archgrid
