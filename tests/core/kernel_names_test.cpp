#include "core/witness/kernel_names.hpp"

#include "core/model/gpu_work.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

using ::testing::StartsWith;

TEST(KernelNames, AFamilyLeavesOutTemplateArgumentsAndParameters) {
  const auto kernel = name_kernel("_ZN6solver4fillIiEEvPT_", "void solver::fill<int>(int*)");
  EXPECT_EQ(kernel.name, "solver::fill<int>(int*)");
  EXPECT_EQ(kernel.family, "solver::fill");
  EXPECT_EQ(name_kernel("_Z4tickv", "tick()").family, "tick");
  EXPECT_EQ(name_kernel("triton_fill", "").name, "triton_fill");
  EXPECT_EQ(name_kernel("", "").name, "(unnamed)");
}

TEST(KernelNames, WhatDiffersBetweenCellsIsLeftOut) {
  const auto anonymous =
      name_kernel("_ZN36_GLOBAL__N__1a2b3c4d_4_a_cu_5e6f7a8b4tickEv", "(anonymous namespace)::tick()");
  EXPECT_EQ(anonymous.name, "tick()");
  EXPECT_EQ(anonymous.family, "tick");
  const auto* for_hopper = "_ZN3cub17CUB_200700_900_NS4ScanEv";
  const auto* for_blackwell = "_ZN3cub18CUB_300001_SM_12004ScanEv";
  EXPECT_EQ(name_kernel(for_hopper, "cub::CUB_200700_900_NS::Scan()").name, "cub::Scan()");
  EXPECT_EQ(name_kernel(for_blackwell, "cub::CUB_300001_SM_1200::Scan()").name, "cub::Scan()");
  EXPECT_EQ(name_kernel(for_hopper, "").name, name_kernel(for_blackwell, "").name);
}

TEST(KernelNames, LongNamesAreCutAndStayApart) {
  const std::string start = "scan<" + std::string(5000, 'x');
  const auto first = name_kernel("_Z4scanIiEvv", start + "1>()").name;
  const auto second = name_kernel("_Z4scanIjEvv", start + "2>()").name;
  EXPECT_LE(first.size(), max_kernel_name_bytes);
  EXPECT_THAT(first, StartsWith("scan<xxx"));
  EXPECT_NE(first, second);
}

}  // namespace
}  // namespace archgrid::test
