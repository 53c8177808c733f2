#pragma once

#include <cstdint>

namespace archgrid::witness {

/// Counts launches for the GoogleTest test that is running, or else as outside any test.
void credit_running_test(std::uint64_t launches);

}  // namespace archgrid::witness
