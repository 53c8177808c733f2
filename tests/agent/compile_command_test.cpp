#include "agent/reuse/compile_command.hpp"

#include "tests/support/assertions.hpp"
#include "tests/support/host_sandbox.hpp"

namespace archgrid::test {
namespace {

class CompileCommandTest : public ::testing::Test {
 protected:
  std::optional<CompileCommand> understand(const std::string& compiler, const std::string& words) const {
    auto argv = split(words + " -MD -MT a.o -MF a.d -o a.o -c a.cpp", " ");
    argv.insert(argv.begin(), compiler);
    return understand_compile(argv, environment, work_folder.path());
  }

  const std::string nvcc = real_toolkit().nvcc;
  const TemporaryFolder work_folder;
  const TemporaryFolder elsewhere;
  Environment environment{{"PATH", "/usr/bin:/bin"}};
};

TEST_F(CompileCommandTest, UnderstandsWhatCmakeWrites) {
  const auto host =
      understand("g++", "-DA=\"x\" -Ione -isystem two -O3 -g -std=gnu++20 -fPIC -Wall -Werror -march=native");
  ASSERT_TRUE(host);
  EXPECT_THAT(host->include_folders, ElementsAre("one", "two"));
  EXPECT_EQ(host->object, "a.o");
  EXPECT_EQ(host->dependency_file, "a.d");
  EXPECT_TRUE(understand(
      nvcc,
      "-forward-unknown-to-host-compiler -ccbin=g++ -isystem=two -std=c++17 -rdc=true -x cu -Xptxas -v "
      "--generate-code=arch=compute_89,code=[compute_89,sm_89] -Xcompiler=-Wall,-fPIC -Werror all-warnings"));
}

TEST_F(CompileCommandTest, AnyOtherArgumentIsNotCached) {
  for (const auto* words :
       {"@file", "-Wp,@file", "-Wa,--defsym,A=1", "-specs=file", "-fplugin=file", "-fprofile-use", "--coverage",
        "-gsplit-dwarf", "-MMD", "-Bfolder", "-x assembler-with-cpp", "-DA=.incbin", "b.cpp", "-fnew-flag"}) {
    EXPECT_FALSE(understand("g++", words)) << words;
  }
  for (const auto* words :
       {"-Xcompiler=@file", "-Xcompiler -Wall,-specs=file", "-Xptxas=--options-file=file", "-keep", "-dlink"})
    EXPECT_FALSE(understand(nvcc, words)) << words;
  EXPECT_FALSE(understand_compile({"g++", "-c", "a.cpp", "-o", "a.o"}, environment, work_folder.path()));
}

TEST_F(CompileCommandTest, OptionsFilesAndVariablesHoldArgumentsToo) {
  const auto file = (elsewhere.path() / "options").string();
  const auto with_options = [&](const char* text) {
    write_file(file, text);
    return understand(nvcc, "--options-file=" + file);
  };
  EXPECT_THAT(with_options("-I\"a b\"\n-DV=0").value().include_folders, ElementsAre("a b"));
  EXPECT_NE(with_options("-DV=0").value().hidden_inputs, with_options("-DV=1").value().hidden_inputs);
  EXPECT_FALSE(with_options("-Xcompiler=@other"));
  EXPECT_FALSE(with_options("-DV='1'"));

  environment["NVCC_APPEND_FLAGS"] = "-Xcompiler=@file";
  EXPECT_FALSE(understand(nvcc, ""));
  EXPECT_TRUE(understand("g++", ""));
  environment["COMPILER_PATH"] = "folder";
  EXPECT_FALSE(understand("g++", ""));
}

TEST_F(CompileCommandTest, TheCompilerMustBeARealOneOutsideTheWorkFolder) {
  write_script(elsewhere.path() / "gcc", R"(exec /usr/bin/gcc "$@")");
  fs::copy_file("/usr/bin/gcc", work_folder.path() / "gcc");
  for (const auto* folder : {&elsewhere, &work_folder}) {
    EXPECT_FALSE(understand(folder->path() / "gcc", ""));
    EXPECT_FALSE(understand(nvcc, "-ccbin " + folder->path().string()));
  }
  environment["PATH"].insert(0, elsewhere.path().string() + ":");
  EXPECT_FALSE(understand(nvcc, ""));
}

}  // namespace
}  // namespace archgrid::test
