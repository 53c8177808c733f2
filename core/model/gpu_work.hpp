#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/base/json_fwd.hpp"
#include "core/base/names.hpp"
#include "core/base/strings.hpp"

namespace archgrid {

inline constexpr std::size_t max_kernels_per_cell = 100'000;
inline constexpr std::size_t max_kernel_name_bytes = 1024;
inline constexpr std::size_t max_listed_in_gpu_work = 20;              // refusals, and tests without a kernel
inline constexpr std::int64_t max_work_count = std::int64_t{1} << 46;  // so that sums cannot overflow

/// How much of what the witness finds fails a cell.
ARCHGRID_ENUM(WitnessMode, on, strict, warn, off);

struct LaunchShape {
  std::array<std::int64_t, 3> grid{};
  std::array<std::int64_t, 3> block{};

  bool operator==(const LaunchShape&) const = default;
};

/// The launches of one kernel that were refused for one reason.
struct RefusedLaunch {
  std::string kernel;
  std::string reason;
  std::int64_t launches = 0;
  bool was_read = false;
};

struct CardWork {
  std::string uuid;
  std::int64_t launches = 0;
  std::int64_t peak_memory_bytes = 0;
};

/// What the tests did on the cell's cards.
struct GpuWork {
  bool witnessed = false;  // they were seen to work there
  bool is_idle = false;    // they were shown not to; with neither, archgrid cannot tell
  std::string reason;      // why they were not witnessed, or why the counts may be too low
  std::int64_t launches = 0;
  std::int64_t copies = 0;
  std::int64_t kernels_run = 0;  // of those that were built
  std::int64_t kernels_built = 0;
  std::int64_t other_kernels_run = 0;  // from libraries, or compiled at run time
  std::int64_t peak_memory_bytes = 0;  // the most that one process held on one card
  std::vector<CardWork> cards;
  std::vector<RefusedLaunch> refusals;
  std::int64_t tests_without_kernel = 0;
  Strings first_tests_without_kernel;
};

/// Copies are work too, but not for a build that has made kernels.
inline bool shows_work(const GpuWork& work) {
  return work.launches > 0 || (work.copies > 0 && work.kernels_built == 0);
}

/// What was not seen did not happen.
inline bool has_seen_all(const GpuWork& work) { return work.is_idle || (work.witnessed && work.reason.empty()); }

/// A kernel that a cell has built or run.
struct KernelUse {
  std::string name;    // as C++ writes it; unique in its cell
  std::string family;  // without template arguments and parameters
  bool was_built = false;
  std::int64_t launches = 0;
  LaunchShape smallest;  // by the number of threads
  LaunchShape largest;
  std::int64_t registers = 0;
  std::int64_t static_shared_bytes = 0;
  std::int64_t dynamic_shared_bytes = 0;  // the most
};

ARCHGRID_DECLARE_JSON(LaunchShape);
ARCHGRID_DECLARE_JSON(RefusedLaunch);
ARCHGRID_DECLARE_JSON(CardWork);
ARCHGRID_DECLARE_JSON(GpuWork);
ARCHGRID_DECLARE_JSON(KernelUse);

/// "<<<(8, 8), 256>>>".
std::string describe(const LaunchShape& shape);

}  // namespace archgrid
