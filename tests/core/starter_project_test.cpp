#include <sys/stat.h>

#include "core/starter/text_search.hpp"
#include "tests/core/starter_fixture.hpp"

namespace archgrid::test {
namespace {

using StarterProjectTest = StarterFixture;

TEST_F(StarterProjectTest, LooksOnlyAtTheProjectsOwnFiles) {
  add(".gitmodules", "[submodule \"a\"]\n\tpath = libs/a\n[submodule \"b\"]\n\tpath = libs/b\n");
  for (const auto* mark : {"out/CMakeCache.txt", "py/pyvenv.cfg", "clone/.git"}) add(mark);
  for (const std::string place : {"src", "build", "out", "py", "clone", "third_party", "libs/a", ".cache", "new\nline"})
    add(place + "/kernel.cu");
  fs::create_directory_symlink("..", folder.path() / "src/loop");
  const ProjectTree tree(folder.path());
  EXPECT_THAT(tree.find(R"(\.cu$)"), ElementsAre("src/kernel.cu"));
  EXPECT_THAT(tree.missing_submodules(), ElementsAre("libs/b"));
}

TEST_F(StarterProjectTest, FilesThatCannotBeReadAreSkipped) {
  add("CMakeLists.txt", R"(option(USE_CUDA "" OFF))");
  add("CMakePresets.json", R"({"configurePresets": [3, {"name": [], "inherits": {}}], "include": ["/", "a.json"]})");
  add("a.json", "{ broken");
  add(".github/workflows/a.yml", "jobs:\n\tbad");
  add(".github/workflows/b.yml", "jobs: [1, {steps: 2, container: [3]}]");
  add(".github/workflows/c.yml", std::string("\xFF\xFEj\0", 4));
  ASSERT_EQ(mkfifo((folder.path() / "pipe.cmake").c_str(), 0600), 0);
  EXPECT_THAT(build(), HasSubstr("-DUSE_CUDA=ON"));
}

TEST_F(StarterProjectTest, TheProjectsTextStaysText) {
  add("it's $(here) #1/CMakeLists.txt", "project(solver CUDA)\nenable_testing()");
  add_job(
      "ci.yml",
      R"yaml(steps: [run: "cmake -DCUDA=${{ matrix.on }} \e[2J\u0085timeout: 1s\rtimeout: 1s", run: "ctest -L $(id)"])yaml");
  EXPECT_THAT(build(), HasSubstr(R"(cmake -S 'it'\''s $(here) #1' -B)"));
  EXPECT_THAT(build() + test(), AllOf(Not(HasSubstr("${{")), Not(HasSubstr("$(id)"))));
  EXPECT_THAT(file(), HasSubstr("#   or: cmake -DCUDA=${{ matrix.on }}"));
  EXPECT_FALSE(text_has(file() + starter_remarks(starter()), R"([\x1B\r\x85])"));
  EXPECT_EQ(parse_matrix(first_object_matrix(starter()), "trial").cells.size(), 1);
  EXPECT_EQ(project_name_for("/a/\xE2\x80\x9Cnew\nsolver\xE2\x80\x9D"), "new solver");
  EXPECT_EQ(project_name_for("/a/ "), "default");
}

TEST_F(StarterProjectTest, OffersWhatTheWorkflowsAndChecksSayOfTheSurroundings) {
  add("CMakeLists.txt", R"(project(solver CUDA)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13.1)
      message(FATAL_ERROR "Too old")
    endif())");
  add("environment.yml", "name: lab\ndependencies: [cmake]\n");
  add_job("ci.yml", R"(strategy: {matrix: {cuda: [12.6.3, 13.0.0], cxx: [g++-12, clang++-19]}}
container: {image: "nvidia/cuda:${{ matrix.cuda }}-devel"})");
  add_job("windows.yml", "runs-on: windows-latest\nenv: {CUDA_VERSION: 12.4}");
  EXPECT_THAT(file(), HasSubstr("#   or: gcc-12\n#   or: clang-19\n# compiler: gcc-13\n"));
  EXPECT_THAT(file(), HasSubstr("#   or: nvidia/cuda:13.0.0-devel\n# image: \"nvidia/cuda:12.6.3-devel\"\n"));

  const auto enabled = parse_document(with_replaced(file(), "(?m)^( *)# (- |setup:)", R"(\1\2)"));
  EXPECT_EQ(canonical_json(*enabled.find("matrix")->find("toolkit")), R"(["13.0","12.6"])");
  EXPECT_EQ(enabled.find("setup")->text(), R"sh(eval "$(conda shell.bash hook)" && conda activate lab)sh");
  add("pixi.toml");
  EXPECT_THAT(file(), HasSubstr("# setup: hook=$(pixi shell-hook); eval \"$hook\"\n"));
}

}  // namespace
}  // namespace archgrid::test
