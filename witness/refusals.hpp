#pragma once

#include "witness/cuda_abi.hpp"

// The launches that were refused, and whether the program has learned of that.
namespace archgrid::witness {

struct RefusedLaunch {
  const void* function;
  journal::Shape shape;
  std::uint64_t shared_bytes;
};

/// For a launch that only a direct call can make, which returns its error.
void note_returned_refusal(const Call& call, const RefusedLaunch& launch);

/// For cudaLaunchKernel, which is also what <<<…>>> calls. Returns whether the error waits to be read.
bool note_runtime_refusal(const Call& call, const RefusedLaunch& launch);

/// CUDA 13 does not name a kernel that has no code, except in the failed look-up just before its launch.
void note_failed_lookup(const Call& call);

/// For any other call of the runtime that has returned an error.
void note_runtime_error(const Call& call);

}  // namespace archgrid::witness
