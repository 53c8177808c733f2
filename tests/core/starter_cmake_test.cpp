#include "core/base/format.hpp"
#include "process/process.hpp"
#include "tests/core/starter_fixture.hpp"

namespace archgrid::test {
namespace {

using StarterCMakeTest = StarterFixture;

TEST_F(StarterCMakeTest, TurnsOnCudaAndTheTestsAndNothingElse) {
  add("CMakeLists.txt",
      "\xEF\xBB\xBFoption(USE_CUDA \"CUDA (NVIDIA)\" OFF)\r\n# option(WITH_CUDA \"\" OFF)\r\n"
      "option(USE_CUDA_GRAPHS \"\" OFF)\r\noption(DISABLE_CUDA \"\")\r\noption(ENABLE_SLOW_TESTS \"\" OFF)\r\n");
  add("src/CMakeLists.txt", "include(${PROJECT_SOURCE_DIR}/cmake/deep/options.cmake)");
  add("cmake/machines/cluster.cmake", "option(WITH_CUDA \"\" OFF)");
  add("cmake/deep/options.cmake", "solver_option(SOLVER_BUILD_TESTS OFF \"Tests\")");
  EXPECT_THAT(build(), AllOf(HasSubstr("-DUSE_CUDA=ON"), HasSubstr("-DSOLVER_BUILD_TESTS=ON")));
  for (const auto* other : {"WITH_CUDA", "GRAPHS", "DISABLE", "SLOW"}) EXPECT_THAT(file(), Not(HasSubstr(other)));
}

TEST_F(StarterCMakeTest, ChoosesCudaAmongBackendsAndSpellsTheTargetAsTheProjectDoes) {
  add("CMakeLists.txt", R"(set(SOLVER_BACKEND "cpu" CACHE STRING "Where to compute")
    set_property(CACHE SOLVER_BACKEND PROPERTY STRINGS cpu CUDA)
    set(GPU_ARCH sm_70 CACHE STRING "Target")
    set(SOLVER_CUDA_ARCHS "70;80" CACHE STRING "Targets"))");
  EXPECT_THAT(build(), AllOf(HasSubstr("-DSOLVER_BACKEND=CUDA"), HasSubstr(R"(-DGPU_ARCH="sm_$ARCHGRID_ARCH")")));
  EXPECT_THAT(file(), HasSubstr("# Guess: GPU_ARCH is the project's own variable for the target.\n"
                                "#   or: SOLVER_CUDA_ARCHS\n"));
}

TEST_F(StarterCMakeTest, LeavesAloneWhatTheProjectSetsForItself) {
  add("CMakeLists.txt", R"(set(ENABLE_CUDA ${SOLVER_ENABLE_CUDA} CACHE BOOL "For a library" FORCE)
    solver_option(GPU SOLVER_ENABLE_CUDA "Use CUDA" OFF)
    string(STRIP "${detected}" CUDA_ARCHS)
    if(CUDA_ARCHS)
    endif())");
  EXPECT_THAT(build(), HasSubstr("-DSOLVER_ENABLE_CUDA=ON"));
  EXPECT_THAT(file(), AllOf(Not(HasSubstr("-DENABLE_CUDA")), Not(HasSubstr("-DCUDA_ARCHS"))));
}

TEST_F(StarterCMakeTest, APresetLosesItsTargetAndCompilers) {
  add("CMakeLists.txt", R"(option(USE_CUDA "" OFF))");
  add("CMakePresets.json", R"({"include": ["cmake/base.json"], "configurePresets": [
    {"name": "cpu", "inherits": "base", "cacheVariables": {"USE_CUDA": false}},
    {"name": "gpu-windows", "inherits": "base"},
    {"name": "our gpu", "inherits": ["base", "our gpu"], "environment": {"CXX": "/opt/g++"}}]})");
  add("cmake/base.json", R"({"configurePresets": [{"name": "base", "hidden": true, "cacheVariables": {
    "USE_CUDA": {"type": "BOOL", "value": "ON"}, "CMAKE_CUDA_COMPILER": "/opt/nvcc", "CUDA_ARCH": "70"}}]})");
  for (const auto* word :
       {"--preset 'our gpu'", R"(-DCMAKE_CUDA_COMPILER="$CUDACXX")", R"(-DCUDA_ARCH="$ARCHGRID_ARCH")",
        R"(-DCMAKE_CXX_COMPILER="${CXX:-c++}")", R"(-DCMAKE_CUDA_ARCHITECTURES="$CUDAARCHS")"})
    EXPECT_THAT(build(), HasSubstr(word));
  EXPECT_THAT(file(), Not(HasSubstr("or: --preset")));
}

TEST_F(StarterCMakeTest, APresetThatNeedsMoreIsOnlyACandidateUnlessAWorkflowUsesIt) {
  add("CMakeLists.txt", "option(USE_CUDA \"\" OFF)\noption(USE_MPI \"\" OFF)");
  add("CMakePresets.json",
      R"({"configurePresets": [{"name": "all", "cacheVariables": {"USE_CUDA": "ON", "USE_MPI": "ON"}}]})");
  EXPECT_THAT(build(), Not(HasSubstr("--preset")));
  EXPECT_THAT(file(), HasSubstr("#   or: --preset all\n"));
  add_job("gpu.yml", "runs-on: [self-hosted, gpu]\nsteps: [run: cmake --preset all]");
  EXPECT_THAT(build(), HasSubstr("--preset all"));
}

TEST_F(StarterCMakeTest, TakesWhatTheCudaWorkflowTurnsOffAndItsLabel) {
  add("CMakeLists.txt", "option(USE_CUDA \"\" OFF)\noption(PYTHON \"\" ON)\noption(MPI \"\" ON)\nenable_testing()");
  add_job("a-cpu.yml", "steps: [run: cmake -DUSE_CUDA=OFF -DMPI=OFF && ctest -L cpu]");
  add_job("b-gpu.yml",
          "steps:\n- run: |\n    cmake -DUSE_CUDA=ON \\\n      -DPYTHON=OFF -DEXTRA=ON\n    ctest -L device");
  EXPECT_THAT(build(), AllOf(HasSubstr("-DPYTHON=OFF"), Not(HasSubstr("MPI")), Not(HasSubstr("EXTRA"))));
  EXPECT_THAT(test(), HasSubstr("-L device"));
  EXPECT_THAT(file(), HasSubstr("#   or: cmake -DUSE_CUDA=ON -DPYTHON=OFF -DEXTRA=ON  (b-gpu.yml)\n"));
}

TEST_F(StarterCMakeTest, AWorkflowNamesTheBackendThatMakesKokkosNeedless) {
  add("CMakeLists.txt",
      "set(SOLVER_BACKEND cpu CACHE STRING \"Backend\")\ntarget_link_libraries(other Kokkos::kokkos)");
  add("kernel.cu");
  add_job("gpu.yml", "runs-on: gpu\nsteps: [run: cmake -DSOLVER_BACKEND=fast_gpu && ctest -L slow]");
  EXPECT_THAT(build(), AllOf(HasSubstr("-DSOLVER_BACKEND=fast_gpu"), Not(HasSubstr("Kokkos"))));
}

TEST_F(StarterCMakeTest, PointsToAnOptionThatDownloads) {
  add("CMakeLists.txt",
      "option(OWN_BLAS \"\" ON)\nif(OWN_BLAS)\n  include(ExternalProject)\n  ExternalProject_Add(blas)\nendif()");
  EXPECT_THAT(file(), HasSubstr("# OWN_BLAS downloads code. On a host without a network, add -DOWN_BLAS=OFF.\n"));
}

TEST_F(StarterCMakeTest, KokkosGetsTheNameOfEachTarget) {
  add("CMakeLists.txt", "add_subdirectory(external/kokkos)\ntarget_link_libraries(solver Kokkos::kokkos)");
  const auto script = formatted(
      "cmake() {{ printf '%s\\n' \"$@\" | grep ARCH_; }}\nfor ARCHGRID_ARCH in 70 75 86 89 90a 120; do\n{}done",
      build());
  EXPECT_THAT(split(capture_process({.argv = {"bash", "-c", script}}).output, "\n"),
              ElementsAre("-DKokkos_ARCH_VOLTA70=ON", "-DKokkos_ARCH_TURING75=ON", "-DKokkos_ARCH_AMPERE86=ON",
                          "-DKokkos_ARCH_ADA89=ON", "-DKokkos_ARCH_HOPPER90=ON", "-DKokkos_ARCH_BLACKWELL120=ON"));
  EXPECT_THAT(build(), AllOf(HasSubstr("-DKokkos_ENABLE_CUDA=ON"), Not(HasSubstr("kokkos_source"))));
}

TEST_F(StarterCMakeTest, AnInstalledKokkosIsBuiltForEachCell) {
  add("CMakeLists.txt", "find_package(Kokkos REQUIRED)\ntarget_link_libraries(solver Kokkos::kokkos)");
  EXPECT_THAT(build(), AllOf(HasSubstr(R"(cmake -S "$kokkos_source")"), HasSubstr("-DKokkos_ROOT=")));
}

TEST_F(StarterCMakeTest, KnowsTheSwitchesOfBltAndAmrex) {
  add("CMakeLists.txt", "include(blt/SetupBLT.cmake)");
  EXPECT_THAT(build(), AllOf(HasSubstr("-DENABLE_CUDA=ON"), HasSubstr(R"(-DCUDA_TOOLKIT_ROOT_DIR="$CUDA_HOME")")));
  add("CMakeLists.txt", "target_link_libraries(solver AMReX::amrex)");
  EXPECT_THAT(build(), HasSubstr("-DAMReX_GPU_BACKEND=CUDA"));
}

}  // namespace
}  // namespace archgrid::test
