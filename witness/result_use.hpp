#pragma once

#include <cstdint>

namespace archgrid::witness {

enum class ResultUse : std::uint8_t { used, discarded, unknown };

/// What the program will do with the result of a call that is under way on this thread. `local` is the address of one
/// of the called function's variables.
///
/// A launch with <<<…>>> is a call of cudaLaunchKernel whose result is thrown away, and to CUDA 12 it looks just like a
/// direct call. So this reads the machine code that the call returns to. Only x86-64 is understood.
ResultUse use_of_result(const void* local);

}  // namespace archgrid::witness
