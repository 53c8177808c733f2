
#include "core/base/format.hpp"
#include "tests/support/cuda_project_fixture.hpp"

namespace archgrid::test {
namespace {

using WrongBinaryTest = CudaProjectFixture;

TEST_F(WrongBinaryTest, ACmakeProjectThatOverwritesItsArchitecturesIsCaughtWithoutAGpu) {
  driver.set_cards({});
  write_file(project / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(solver CUDA)
    set(CMAKE_CUDA_ARCHITECTURES 80-real 90-real)
    add_library(solver SHARED a.cu))");
  const auto result = run(one_cell("sm_90, sm_120") + "build: cmake -B build -G Ninja && cmake --build build");
  EXPECT_THAT(result.states(), ElementsAre("built", "wrong-binary"));
  EXPECT_EQ(result.exit_code, 1);
  const auto& cell = result.cells[1];
  EXPECT_EQ(cell.outcome.reason,
            "build/libsolver.so has no code for sm_120: it holds sm_80, sm_90, and the cell asked for sm_120");
  EXPECT_EQ(cell.outcome.cause, Cause::arch_not_in_binary);
  EXPECT_THAT(cell.outcome.fix,
              HasSubstr("This binary has sm_80, sm_90 only. The build does not follow $CUDAARCHS, which asks for 120"));
  EXPECT_THAT(result.guilty_axes.at(0).summary, HasSubstr("The build fails exactly when arch=sm_120"));
}

TEST_F(WrongBinaryTest, ABinaryFromAnotherToolkit) {
  const auto other = use_toolkit("12.8");
  const auto cell = run_cell(one_cell("sm_90") + formatted("build: {} -c a.cu -arch=sm_90\ntest: exit 0", other.nvcc));
  EXPECT_EQ(cell.state(), CellState::wrong_binary);
  EXPECT_EQ(cell.outcome.cause, Cause::wrong_toolkit);
  EXPECT_THAT(cell.outcome.reason, HasSubstr("a.o was made by CUDA " + other.version.substr(0, 4)));
}

TEST_F(WrongBinaryTest, APartialGapWarnsOrFailsWhenStrict) {
  const auto result = run(one_cell("sm_90", "inspect: [default, strict]") + R"(
test: exit 0
build: |
  nvcc -c a.cu $ARCHGRID_GENCODE
  nvcc -c b.cu -gencode arch=compute_80,code=sm_80
  nvcc a.o b.o main.cpp -o program)");
  EXPECT_THAT(result.states(), ElementsAre("passed", "wrong-binary"));
  EXPECT_THAT(result.cells[0].outcome.warnings,
              ElementsAre(HasSubstr("program has no code for sm_90 in 1 of its 2 modules")));
}

TEST_F(WrongBinaryTest, NoDeviceCodeAtAllFailsUnlessTheMatrixSaysSo) {
  shell("nvcc -c a.cu -arch=sm_90 -o checked-in.o");
  const auto matrix = one_cell("sm_90") + "build: g++ main.cpp\ntest: ./a.out\n";
  EXPECT_THAT(run_cell(matrix).outcome.reason, HasSubstr("the build made no device code"));
  EXPECT_THAT(run_cell(matrix + "binaries: [solver]").outcome.reason, HasSubstr("did not make solver"));
  EXPECT_EQ(run_cell(matrix + "binaries: []").state(), CellState::passed);
  EXPECT_EQ(run_cell(matrix + "inspect: warn").state(), CellState::passed);
}

TEST_F(WrongBinaryTest, AProgramThatOnlyCompilesAtRunTimeIsNotBlamed) {
  write_file(project / "jit.cpp",
             "#include <dlfcn.h>\nint main() { return !!dlsym(nullptr, \"nvrtcCompileProgram\"); }");
  const auto cell = run_cell(one_cell("sm_90") + "inspect: strict\nbuild: g++ jit.cpp\ntest: ./a.out");
  EXPECT_EQ(cell.state(), CellState::passed);
  EXPECT_EQ(cell.outcome.evidence.binaries.at(0).verdict, LoadVerdict::unknown);
  EXPECT_THAT(cell.outcome.warnings, ElementsAre(HasSubstr("compiles device code at run time, with NVRTC")));
}

TEST_F(WrongBinaryTest, JitIsShownAndTheCacheCannotDefeatTheMatrix) {
  environment["CUDA_CACHE_PATH"] = home / "warm-cache";
  const std::string test = "\ntest: env > $NOTES/$MATRIX_PTX_JIT";
  const auto cells = one_cell("sm_90", "ptx_jit: [allow, force, forbid]");
  const auto older = run(cells + "build: nvcc -c a.cu -arch=sm_80" + test);
  EXPECT_THAT(older.states(), ElementsAre("passed", "passed", "wrong-binary"));
  EXPECT_TRUE(older.cells[0].outcome.evidence.jit);
  EXPECT_THAT(older.cells[0].outcome.warnings, ElementsAre(HasSubstr("runs on sm_90 through JIT")));

  const auto own = run(cells + "build: nvcc -c a.cu $ARCHGRID_GENCODE" + test);
  EXPECT_FALSE(own.cells[0].outcome.evidence.jit);
  EXPECT_TRUE(own.cells[1].outcome.evidence.jit);
  EXPECT_THAT(read_file(notes / "force"), AllOf(HasSubstr("CUDA_FORCE_PTX_JIT=1"), Not(HasSubstr("warm-cache"))));
  EXPECT_THAT(read_file(notes / "forbid"),
              AllOf(HasSubstr("CUDA_DISABLE_PTX_JIT=1"), HasSubstr("CUDA_CACHE_DISABLE=1")));
}

TEST_F(WrongBinaryTest, AFailedBuildNamesItsCause) {
  const auto cell = run_cell(one_cell("sm_90") + "build: nvcc -c a.cu -arch=sm_35");
  EXPECT_EQ(cell.state(), CellState::build_failed);
  EXPECT_EQ(cell.outcome.cause, Cause::arch_unknown_to_toolkit);
}

}  // namespace
}  // namespace archgrid::test
