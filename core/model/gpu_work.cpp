#include "core/model/gpu_work.hpp"

#include "core/base/json.hpp"

namespace archgrid {
namespace {

std::string describe_sizes(const std::array<std::int64_t, 3>& sizes) {
  const auto [x, y, z] = sizes;
  if (z != 1) return formatted("({}, {}, {})", x, y, z);
  return y == 1 ? std::to_string(x) : formatted("({}, {})", x, y);
}

}  // namespace

ARCHGRID_JSON(LaunchShape, grid, block)
ARCHGRID_JSON(RefusedLaunch, kernel, reason, launches, was_read)
ARCHGRID_JSON(CardWork, uuid, launches, peak_memory_bytes)
ARCHGRID_JSON(GpuWork, witnessed, is_idle, reason, launches, copies, kernels_run, kernels_built, other_kernels_run,
              peak_memory_bytes, cards, refusals, tests_without_kernel, first_tests_without_kernel)
ARCHGRID_JSON(KernelUse, name, family, was_built, launches, smallest, largest, registers, static_shared_bytes,
              dynamic_shared_bytes)

std::string describe(const LaunchShape& shape) {
  return formatted("<<<{}, {}>>>", describe_sizes(shape.grid), describe_sizes(shape.block));
}

}  // namespace archgrid
