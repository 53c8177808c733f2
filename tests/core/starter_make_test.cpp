#include "process/process.hpp"
#include "tests/core/starter_fixture.hpp"

namespace archgrid::test {
namespace {

using StarterMakeTest = StarterFixture;

TEST_F(StarterMakeTest, FollowsIncludesAndUsesTheMakefilesOwnSpellings) {
  add("Makefile", "RULES ?= make\ninclude $(RULES)/cuda.mk\ninclude Makefile\ntest: all\ntest_gpu: all\n");
  add("make/cuda.mk",
      "ifeq ($(GPU), yes)\nendif\nARCH = \\\n  -gencode arch=compute_50,code=sm_50\nCUDA_PATH ?= /opt\n");
  EXPECT_EQ(build(), "make GPU=yes ARCH=\"$ARCHGRID_GENCODE\" CUDA_PATH=\"$CUDA_HOME\" -j\"$ARCHGRID_JOBS\"\n");
  EXPECT_THAT(test(), ::testing::EndsWith(" test_gpu\n"));
}

TEST_F(StarterMakeTest, WithoutAVariableNvccGetsTheTargetInBothSteps) {
  add("Makefile", "ARCH = 64\ncheck:\n\tnvcc a.cu\n");
  EXPECT_THAT(build(), AllOf(HasSubstr("NVCC_APPEND_FLAGS"), Not(HasSubstr(" ARCH="))));
  EXPECT_THAT(test(), HasSubstr("NVCC_APPEND_FLAGS"));
}

TEST_F(StarterMakeTest, OfManyAmrexProblemsTakesOneThatAWorkflowRuns) {
  add("docs/Makefile", "html:\n");
  add("problems/Make.common", "include $(AMREX_HOME)/Tools/GNUMake/Make.defs\n");
  for (const std::string problem : {"blast", "flame", "wave"})
    add("problems/" + problem + "/GNUmakefile", "TOP ?= ../..\ninclude $(TOP)/problems/Make.common\n");
  add_job("flame.yml", "steps: [run: make -C problems/flame]");
  add_job("wave.yml",
          "steps:\n- run: cd problems/wave && make DEBUG=TRUE USE_MPI=FALSE -j 4\n"
          "- {working-directory: problems/wave, run: ./main3d.gnu.DEBUG.ex inputs max_step=2}");
  EXPECT_THAT(build(), HasSubstr(R"(make -C problems/wave USE_CUDA=TRUE CUDA_ARCH="$ARCHGRID_ARCH" USE_MPI=FALSE -j)"));
  EXPECT_EQ(test(), "cd problems/wave\n./*.CUDA*.ex inputs max_step=2\n");
  EXPECT_THAT(file(), HasSubstr("is in problems/wave.\n#   or: problems/flame\n#   or: problems/blast\n"));
}

TEST_F(StarterMakeTest, AMakefileThatAWorkflowBuildsWithCudaBeatsCMake) {
  add("CMakeLists.txt", "project(solver CUDA)");
  add("unit/Makefile", "USE_CUDA = FALSE\n");
  EXPECT_THAT(build(), HasSubstr("cmake"));
  add_job("gpu.yml", "steps: [run: cd unit; make USE_CUDA=TRUE]");
  EXPECT_THAT(build(), HasSubstr("make -C unit USE_CUDA=TRUE"));
}

TEST_F(StarterMakeTest, ConfigureGetsTheNewestGenerationAndMakeTheTarget) {
  add("configure.ac", R"(AC_ARG_WITH([cuda], [], [want_cuda="$withval"])
    AM_CONDITIONAL([OLD], [test x"$want_cuda" = xcuda9])
    AM_CONDITIONAL([NEW], [test x"$want_cuda" = xcuda11])
    AC_ARG_VAR([CUDA_INC], [Headers]))");
  add("Makefile.in", "GENCODE_80 = -gencode=arch=compute_80,code=sm_80\n@NEW_TRUE@GENCODE = $(GENCODE_80)\ntests:\n");
  EXPECT_THAT(build(), AllOf(HasSubstr(R"(./configure --with-cuda=cuda11 CUDA_INC="$CUDA_HOME/include")"),
                             HasSubstr(R"(make GENCODE="$ARCHGRID_GENCODE" -j)")));
  EXPECT_EQ(test(), "make GENCODE=\"$ARCHGRID_GENCODE\" tests\n");
  EXPECT_THAT(file(), HasSubstr("#   or: --with-cuda=cuda9\n"));
}

TEST_F(StarterMakeTest, ConfiguresHelpSaysWhatItsOptionsTake) {
  add("configure", "#!/bin/sh\n");
  configure_help = "  --with-cuda=DIR   the toolkit\n  --with-gpu-arch=ARG   such as sm_70\n";
  EXPECT_THAT(build(), HasSubstr(R"(./configure --with-cuda="$CUDA_HOME" --with-gpu-arch="sm_$ARCHGRID_ARCH")"));
  EXPECT_THAT(build(), Not(HasSubstr("NVCC_APPEND_FLAGS")));
}

TEST_F(StarterMakeTest, ConfigureLearnsWhereMpiIs) {
  add("configure", "#!/bin/sh\necho \"$@\"\n");
  fs::permissions(folder.path() / "configure", fs::perms::owner_all);
  configure_help = "  --with-mpi   in parallel\n  MPI_INC   where mpi.h is\n";
  const auto script = "make() { true; }; mpicc() { echo gcc -I/mpi-I/include -I/more -lmpi; }\n" + build();
  EXPECT_EQ(capture_process({.argv = {"bash", "-c", script}, .directory = folder.path()}).output,
            "MPI_INC=/mpi-I/include\n");
  EXPECT_THAT(file(), HasSubstr("#   or: --without-mpi\n"));
}

TEST_F(StarterMakeTest, AutomakesCheckCountsOnlyWithTests) {
  add("configure.ac", "AC_ARG_ENABLE(cuda)");
  add("Makefile.am", "SUBDIRS = src\n");
  add("Makefile.in", "check: check-am\n");
  EXPECT_FALSE(recipe().has_tests());
  add("src/unit/Makefile.am", "TESTS = solver\n");
  EXPECT_THAT(test(), HasSubstr("make check"));
}

}  // namespace
}  // namespace archgrid::test
