#include "agent/reuse/compile_command.hpp"

#include "tests/support/assertions.hpp"
#include "tests/support/host_sandbox.hpp"

namespace archgrid::test {
namespace {

class CompileCommandTest : public ::testing::Test {
 protected:
  std::optional<CompileCommand> understand(const std::string& compiler, const std::string& words) const {
    const auto reading = read(compiler + " " + words + " -MD -MT a.o -MF a.d -o a.o -c a.cpp");
    const auto* command = std::get_if<CompileCommand>(&reading);
    return command != nullptr ? std::optional(*command) : std::nullopt;
  }

  std::variant<CompileCommand, CacheObstacle> read(const std::string& line) const {
    return understand_compile(split(line, " "), environment, work_folder.path(), "spare.d");
  }

  std::string whole_command(const std::string& line) const {
    return join(std::get<CompileCommand>(read(line)).argv, " ");
  }
  std::string obstacle(const std::string& line) const { return std::get<CacheObstacle>(read(line)).description; }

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
        "-gsplit-dwarf", "-Bfolder", "-x assembler-with-cpp", "-DA=.incbin", "b.cpp", "-fnew-flag"}) {
    EXPECT_FALSE(understand("g++", words)) << words;
  }
  for (const auto* words :
       {"-Xcompiler=@file", "-Xcompiler -Wall,-specs=file", "-Xptxas=--options-file=file", "-keep", "-dlink"})
    EXPECT_FALSE(understand(nvcc, words)) << words;
}

TEST_F(CompileCommandTest, GivesACommandTheOutputsThatItLeavesUnsaid) {
  EXPECT_EQ(whole_command("gcc -c src/a.c"), "gcc -c src/a.c -o a.o -MD -MF spare.d");
  EXPECT_EQ(whole_command("gcc -MMD -MP -c a.c -o out/a.c.o"), "gcc -MD -MP -c a.c -o out/a.c.o -MF out/a.c.d");
  EXPECT_EQ(whole_command(nvcc + " --generate-dependencies-with-compile --dependency-output a.o.d -c a.cu -o a.o "
                                 "--compiler-options '-fPIC'"),
            nvcc + " -MD -MF a.o.d -c a.cu -o a.o --compiler-options '-fPIC'");
}

TEST_F(CompileCommandTest, NamesWhatIsInTheWay) {
  EXPECT_EQ(obstacle("gcc -c a.c -o /dev/null"), "the output /dev/null");
  EXPECT_EQ(obstacle("gcc -c a.c -o -"), "the output -");
  EXPECT_EQ(obstacle("gcc -c a.c -MF a.d"), "-MF, -MT or -MP without -MD");
  EXPECT_EQ(obstacle("gcc --coverage -c a.c"), "the argument --coverage");
  EXPECT_EQ(obstacle(nvcc + " -Xcompiler -fplugin=x -c a.cu"), "the argument -Xcompiler -fplugin=x");
}

TEST_F(CompileCommandTest, AFolderForProgramsMayHoldOnlyALinker) {
  const auto words = "-B " + elsewhere.path().string();
  write_file(elsewhere.path() / "ld", "");
  EXPECT_TRUE(understand("g++", words));
  write_file(elsewhere.path() / "as", "");
  EXPECT_FALSE(understand("g++", words));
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
