
#include "core/base/format.hpp"
#include "tests/support/cuda_project_fixture.hpp"

namespace archgrid::test {
namespace {

/// Builds the bundled suite with no card, and with warnings as errors.
class KernelSuiteTest : public CudaProjectFixture {
 protected:
  KernelSuiteTest() {
    driver.set_cards({});
    environment["CXXFLAGS"] = "-Werror";
    environment["CUDAFLAGS"] = "--Werror=all-warnings";
  }

  Cell cell_of(const std::string& version, const std::string& axes) {
    const auto toolkit = use_toolkit(version);
    environment["ARCHGRID_TOOLKITS"] = toolkit.root;
    environment["CUQUANTUM_ROOT"] = toolkit.cuquantum_root;
    environment["CUTENSOR_ROOT"] = toolkit.cutensor_root;
    return run_cell(formatted("source: builtin:kernels\nmatrix: {{toolkit: [{}], {}}}", version, axes));
  }

  static void expect_built(const Cell& cell, const std::string& target) {
    EXPECT_EQ(cell.state(), CellState::built) << cell.outcome.reason << join(cell.outcome.excerpt, "\n");
    EXPECT_THAT(cell.outcome.warnings, IsEmpty());
    for (const auto& binary : cell.outcome.evidence.binaries) EXPECT_THAT(binary.targets, ::testing::Contains(target));
  }
};

TEST_F(KernelSuiteTest, BuildsWithCuda12AndCuquantum) {
  const auto cell = cell_of("12.8", "arch: [sm_120], cuquantum: [on]");
  expect_built(cell, "sm_120");
  EXPECT_THAT(cell.outcome.evidence.libraries,
              ::testing::IsSupersetOf({HasSubstr("libcustatevec"), HasSubstr("libcutensornet")}));
}

TEST_F(KernelSuiteTest, BuildsWithCuda13AndWithoutCuquantumForAFamily) {
  const auto cell = cell_of("13", "arch: [sm_100f], cuquantum: [off]");
  expect_built(cell, "sm_100f");
  EXPECT_THAT(cell.outcome.evidence.libraries,
              AllOf(::testing::Contains(HasSubstr("libcusolver")), ::testing::Each(Not(HasSubstr("libcustatevec")))));
}

TEST_F(KernelSuiteTest, OverwrittenArchitecturesAreAWrongBinary) {
  const auto cell = cell_of("13", "arch: [sm_120], groups: [block_diagonal], mistake: [other-architecture]");
  EXPECT_EQ(cell.state(), CellState::wrong_binary);
  EXPECT_EQ(cell.outcome.cause, Cause::arch_not_in_binary);
}

}  // namespace
}  // namespace archgrid::test
