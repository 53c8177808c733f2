#include "tests/core/starter_fixture.hpp"

namespace archgrid::test {
namespace {

using StarterPythonTest = StarterFixture;

TEST_F(StarterPythonTest, APackageThatOnlyCallsCMakeIsBuiltInPlace) {
  add("setup.py", "spawn(['cmake', os.getenv('CMAKE_CONFIGURE_ARGS')])");
  add("solver/lib/CMakeLists.txt", R"(project(solver CUDA)
    if(DEFINED CUDA_ARCHITECTURES)
    endif()
    set_target_properties(kernels PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}))");
  for (const auto* name : {"solver/a/tests/test_a.py", "solver/b/tests/test_b.py", "examples/test_c.py"}) add(name);
  add_job("ci.yml", R"(steps:
- run: docker run --gpus all lab/dev:1 bash -c "cd /src && pytest -m 'not slow' && true")");
  EXPECT_THAT(build(), AllOf(HasSubstr("cmake -S solver/lib "), HasSubstr(R"(-DCUDA_ARCHITECTURES="$ARCHGRID_ARCH")")));
  EXPECT_THAT(test(), ::testing::EndsWith(" -m 'not slow' solver\n"));
  EXPECT_THAT(file(),
              AllOf(HasSubstr("is CMake in solver/lib.\n#   or: Python\n"), HasSubstr("# image: \"lab/dev:1\"\n")));
}

TEST_F(StarterPythonTest, ScikitBuildMakesAWheelUnlessCMakeHasTheTests) {
  add("pyproject.toml", "[build-system]\nrequires = [\n  \"scikit-build-core[x]>=0.9\", # it's new\n  'torch',\n]\n");
  add("CMakeLists.txt", R"(option(SOLVER_CUDA "" OFF))");
  add("python/tests/test_solver.py");
  EXPECT_THAT(build(), AllOf(HasSubstr("-DSOLVER_CUDA=ON"), HasSubstr("export CMAKE_ARGS="),
                             HasSubstr("pip install 'scikit-build-core[x]>=0.9'\n")));
  EXPECT_THAT(test(), HasSubstr("../python/tests"));
  add("tests/CMakeLists.txt", "add_test(unit unit)");
  EXPECT_THAT(build(), Not(HasSubstr("pip")));
  EXPECT_THAT(file(), AllOf(HasSubstr("ctest --test-dir"), HasSubstr("#   or: pytest python/tests\n")));
}

TEST_F(StarterPythonTest, WithoutPyTorchPipGetsTheDeclaredRequirements) {
  add("pyproject.toml", "[build-system]\nrequires = ['scikit-build-core']\n");
  add("CMakeLists.txt", "project(solver CUDA)");
  EXPECT_THAT(build(), AllOf(HasSubstr("pip wheel"), Not(HasSubstr("--no-build-isolation"))));
}

TEST_F(StarterPythonTest, APyTorchExtensionIsForcedToBuildWithoutACard) {
  add("setup.py", "os.getenv('FORCE_ONLY_CUDA')\nos.environ.get(\"FORCE_CUDA\", '0')\nCUDAExtension()");
  add("CMakeLists.txt", R"(option(WITH_CUDA "" OFF))");
  EXPECT_THAT(build(), AllOf(HasSubstr("export FORCE_CUDA=1\n"), HasSubstr("TORCH_CUDA_ARCH_LIST"),
                             Not(HasSubstr("NVCC_APPEND_FLAGS"))));
}

TEST_F(StarterPythonTest, APackageWithoutCudaLosesToTheBuildThatHasIt) {
  add("setup.py", "setup(name='plots')");
  add("kernels/Makefile", "all:\n\tnvcc a.cu\n");
  EXPECT_THAT(build(), HasSubstr("make -C kernels"));
}

}  // namespace
}  // namespace archgrid::test
