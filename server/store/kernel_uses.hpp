#pragma once

#include "core/verdict/kernel_coverage.hpp"

namespace archgrid {

class Connection;

/// Throws InputError if two have one name.
void insert_kernel_uses(Connection& connection, std::int64_t attempt_id, const std::vector<KernelUse>& kernels);

/// Those of the cell's last attempt, by family: first the built ones that never ran, then those that did, then others.
std::vector<KernelUse> list_kernel_uses(Connection& connection, std::int64_t cell_id, std::int64_t offset,
                                        std::int64_t limit);

/// Every kernel of the run's cells, by family.
std::vector<RunKernel> list_run_kernels(Connection& connection, std::int64_t run_id);

}  // namespace archgrid
