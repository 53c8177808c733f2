#pragma once

#include <string_view>

#include "witness/cuda_abi.hpp"

// The launches that the driver has accepted.
namespace archgrid::witness {

/// The kernel's entry for the card of this call, with this shape taken in. Null, and a gap, if there can be none.
journal::Kernel* kernel_entry(const Call& call, const char* symbol, const DriverLaunch& launch);

void count_launches(journal::Kernel& kernel, std::uint64_t launches);

/// What goes to a stream that is being captured does not run.
bool is_captured(const Call& call, Handle stream);
void note_capture(const Call& call);

void note_launch(const Call& call, const DriverLaunch& launch);

}  // namespace archgrid::witness
