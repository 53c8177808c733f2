
#include <re2/re2.h>
#include "core/base/format.hpp"
#include "tests/support/cuda_project_fixture.hpp"
#include "tests/support/locations.hpp"

namespace archgrid::test {
namespace {

/// A small project in each build style. Its kernel is built for real, and its tests run on the host.
class OwnProjectTest : public CudaProjectFixture {
 protected:
  void write_cmake_project() const {
    write_file(project / "unit.cpp", "#include <gtest/gtest.h>\nTEST(Solver, Starts) { EXPECT_EQ(1 + 1, 2); }");
    write_file(project / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
      project(solver CXX CUDA)
      option(BUILD_TESTS "Build the tests" OFF)
      if(BUILD_TESTS OR DEFINED USE_CUQUANTUM)
        find_package(GTest REQUIRED)
        add_executable(unit_tests unit.cpp a.cu)
        target_link_libraries(unit_tests GTest::gtest_main)
        enable_testing()
        add_test(unit unit_tests)
      endif())");
  }

  void write_make_project() const {
    write_file(project / "main.cpp", "#include <cstdio>\nint main() { puts(\"Run complete\"); }");
    write_file(project / "reference.txt", "Run complete\n");
    write_file(project / "Makefile",
               "CUDA_ARCH = 75\nNVCC = /opt/old/bin/nvcc\nifeq ($(USE_CUDA),TRUE)\nNVCC = nvcc\nendif\n"
               "simulate:\n\t$(NVCC) -gencode arch=compute_$(CUDA_ARCH),code=sm_$(CUDA_ARCH) a.cu main.cpp -o $@\n"
               "check: simulate\n\t./simulate\n");
  }

  void write_autotools_project() const {
    write_file(project / "main.cpp", "#include <cstdio>\nint main() { puts(\"End of the simulation\"); }");
    write_file(project / "configure.ac", R"(AC_INIT([solver], [1])
      AC_ARG_WITH([cuda])
      AS_IF([test "$with_cuda" = cuda11], [GENCODE=-arch=sm_80])
      AC_SUBST([GENCODE])
      AC_CONFIG_FILES([Makefile])
      AC_OUTPUT
      )");
    write_file(project / "Makefile.in",
               "bin/solver:\n\tmkdir bin; nvcc @GENCODE@ a.cu main.cpp -o $@\ncheck: bin/solver\n\tbin/solver\n");
  }

  void write_python_project() const {
    write_file(project / "solver/__init__.py", "");
    write_file(project / "tests/test_solver.py", R"(import os, solver
def test_has_kernels():
    assert os.path.exists(solver.__path__[0] + "/kernels.so")
    print(os.environ.get("SOLVER_SAYS"))
)");
    write_file(project / "setup.py", R"(import os, setuptools, subprocess
from setuptools.command.build_py import build_py
class Build(build_py):
    def run(self):
        super().run()
        flags = os.environ.get("CMAKE_ARGS", "").replace("-DCUDA_ARCHITECTURES=", "-arch=sm_").split()
        subprocess.check_call(["nvcc", "-shared", "-Xcompiler=-fPIC", *flags, "a.cu", "-o", self.build_lib + "/solver/kernels.so"])
setuptools.setup(name="solver", version="1", packages=["solver"], cmdclass={"build_py": Build})
)");
  }

  void expect_starter_passes() const {
    ASSERT_EQ(archgrid({"init", project}).outcome.code, 0);
    const auto cell = run_subset(read_file(matrix_file), "quick");
    EXPECT_EQ(cell.state(), CellState::passed) << cell.outcome.reason << join(cell.outcome.excerpt, "\n");
    EXPECT_THAT(cell.outcome.evidence.binaries.at(0).targets, ::testing::Contains("sm_90"));
    EXPECT_THAT(cell.outcome.warnings, IsEmpty());
  }

  Cell run_example(const std::string& name) const {
    return run_subset(read_file(source_folder() / "matrices/examples" / (name + ".yml")), "pull-request");
  }

  Cell run_subset(const std::string& matrix, const std::string& subset) const {
    const auto result = run(matrix, {"--subset", subset});
    EXPECT_EQ(result.cells.size(), 1);
    return result.cells.at(0);
  }

  void SetUp() override { environment["ARCHGRID_TOOLKITS"] = use_toolkit("13").root; }
};

TEST_F(OwnProjectTest, Cmake) {
  write_cmake_project();
  expect_starter_passes();
  EXPECT_EQ(run_example("cmake-gtest").state(), CellState::passed);
}

TEST_F(OwnProjectTest, Make) {
  write_make_project();
  expect_starter_passes();
  EXPECT_EQ(run_example("make-compare").state(), CellState::passed);
  write_file(project / "reference.txt", "Another result\n");
  EXPECT_THAT(run_example("make-compare").failed_tests, ElementsAre("compare"));
}

TEST_F(OwnProjectTest, Autotools) {
  write_autotools_project();
  // Open MPI's refuses root, and more ranks than cores.
  write_script(home / "mpich/mpirun", R"(exec mpirun.mpich "$@")");
  environment["PATH"].insert(0, (home / "mpich:").string());
  expect_starter_passes();
  const auto cell = run_example("autotools-mpi");
  EXPECT_EQ(cell.state(), CellState::passed) << cell.outcome.reason;
  EXPECT_TRUE(cell.outcome.evidence.jit);
}

TEST_F(OwnProjectTest, Python) {
  write_python_project();
  expect_starter_passes();
  EXPECT_EQ(run_example("python-wheel").state(), CellState::passed);
  environment["SOLVER_SAYS"] = "kernel failed, falling back to CPU";
  EXPECT_THAT(run_example("python-wheel").failed_tests, ElementsAre(HasSubstr("test_has_kernels")));
}

TEST_F(OwnProjectTest, PyTorchGetsEachKindOfTargetInItsOwnSpelling) {
  write_python_project();
  ASSERT_EQ(archgrid({"init", project}).outcome.code, 0);
  std::string line;
  ASSERT_TRUE(RE2::PartialMatch(read_file(matrix_file), "(export TORCH_CUDA_ARCH_LIST=.*)", &line));
  const auto script = formatted("for ARCHGRID_ARCH in 89 120 120a; do {}; echo $TORCH_CUDA_ARCH_LIST; done", line);
  EXPECT_EQ(capture_process({.argv = {"bash", "-c", script}}).output, "8.9+PTX\n12.0+PTX\n12.0a+PTX\n");
}

TEST_F(OwnProjectTest, InitAsksConfigureForItsOptions) {
  write_script(project / "configure", R"(touch config.log; printf '  --with-%s=DIR\n' cuda)");
  ASSERT_EQ(archgrid({"init", project}).outcome.code, 0);
  EXPECT_THAT(read_file(matrix_file), HasSubstr(R"(./configure --with-cuda="$CUDA_HOME")"));
  EXPECT_FALSE(fs::exists(project / "config.log"));
}

TEST_F(OwnProjectTest, TheTrialOfASmallProjectIsAWholeCell) {
  write_make_project();
  EXPECT_THAT(archgrid({"init", project}).output, AllOf(HasSubstr("--subset quick"), Not(HasSubstr("[y/N]"))));
  const auto trial = archgrid({"init", project, "--force", "--try"});
  EXPECT_EQ(trial.outcome.code, 0) << trial.output;
  EXPECT_THAT(trial.output, HasSubstr("passed"));
  write_file(project / "main.cpp", "int main() { return 1; }");
  EXPECT_EQ(archgrid({"init", project, "--force", "--try"}).outcome.code, 1);
}

TEST_F(OwnProjectTest, InitOffersTheTrialOnATerminal) {
  write_make_project();
  const auto answer = [&](const std::string& word) {
    return shell(formatted("echo {} | script -qec {} /dev/null", word,
                           shell_word(shell_word(archgrid_binary().string()) + " init --force")));
  };
  EXPECT_THAT(answer("n"), AllOf(HasSubstr("Try one cell now?"), Not(HasSubstr("passed"))));
  EXPECT_THAT(answer("y"), HasSubstr("passed"));
}

TEST_F(OwnProjectTest, TheTrialOfALargeProjectEndsAtItsFirstKernel) {
  for (int number = 0; number < 30; ++number) write_file(project / formatted("part{}.cpp", number), "");
  const auto try_with = [&](const std::string& flag) {
    write_file(
        project / "Makefile",
        formatted("CUDA_ARCH = 75\nall: slow host.o a.o\nslow:\n\tsleep 1000\n%.o: %.cu\n\tnvcc {} -c $< -o $@\n",
                  flag));
    return archgrid({"init", project, "--force", "--try"});
  };
  const auto right = try_with("-arch=sm_$(CUDA_ARCH)");
  EXPECT_EQ(right.outcome.code, 0) << right.output;
  EXPECT_THAT(right.output, AllOf(HasSubstr("object has code for sm_90"), HasSubstr("built")));
  const auto wrong = try_with("-gencode=arch=compute_75,code=sm_75");
  EXPECT_EQ(wrong.outcome.code, 1);
  EXPECT_THAT(wrong.output, HasSubstr("wrong-binary"));
  EXPECT_EQ(archgrid({"plan", matrix_file}).outcome.code, 0);
}

TEST_F(OwnProjectTest, TheTrialOfALargeCMakeProjectCompilesTheKernelsFirst) {
  for (int number = 0; number < 30; ++number) write_file(project / formatted("part{}.cpp", number), "");
  write_file(project / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(solver CXX CUDA)
    add_custom_target(slow ALL sleep 1000)
    add_library(kernels a.cu)
    add_dependencies(kernels slow))");
  const auto trial = archgrid({"init", project, "--try"});
  EXPECT_EQ(trial.outcome.code, 0) << trial.output;
  EXPECT_THAT(trial.output, HasSubstr("built"));
  write_file(project / "a.cu", "__global__ void broken() { undeclared(); }");
  EXPECT_THAT(archgrid({"init", project, "--force", "--try"}).output,
              AllOf(HasSubstr("build-failed"), HasSubstr("undeclared")));
}

TEST_F(OwnProjectTest, InitNeitherGuessesBlindlyNorOverwrites) {
  EXPECT_THAT(archgrid({"init", project}).errors, HasSubstr("has no CMakeLists.txt"));
  write_file(project / "CMakeLists.txt", "project(solver CUDA)\r\nset(CMAKE_CUDA_ARCHITECTURES 70)\r\n");
  write_file(matrix_file, "name: mine");
  EXPECT_EQ(archgrid({"init", project}).outcome.code, 2);
  EXPECT_EQ(read_file(matrix_file), "name: mine");
  EXPECT_THAT(archgrid({"init", project, "--force"}).output,
              AllOf(HasSubstr("sets CMAKE_CUDA_ARCHITECTURES itself"), HasSubstr("No tests were found")));
  EXPECT_EQ(archgrid({"plan", matrix_file}).outcome.code, 0);
}

}  // namespace
}  // namespace archgrid::test
