
#include "core/base/format.hpp"
#include "tests/support/project_fixture.hpp"

namespace archgrid::test {
namespace {

class GtestStepTest : public ProjectFixture {
 protected:
  /// Builds a real GoogleTest binary, whose every start that runs tests adds a line to $NOTES/starts.
  void build(const std::string& tests) const {
    write_file(project / "tests.cpp", R"(#include <gtest/gtest.h>
      #include <unistd.h>
      struct Start : testing::Environment { void SetUp() override { std::system("echo start >> $NOTES/starts"); } };
      auto* start = testing::AddGlobalTestEnvironment(new Start);
      bool is_context_broken = false;
      )" + tests);
    shell("g++ tests.cpp -lgtest -lgtest_main -o tests");
  }

  std::size_t starts() const { return split(read_file(notes / "starts"), "\n").size(); }
};

TEST_F(GtestStepTest, AllTestsShareOneProcess) {
  build(R"(TEST(A, Passes) { printf("an illegal memory access was encountered, on purpose"); }
           TEST(A, Skips) { GTEST_SKIP(); }
           TEST(A, DISABLED_Off) {}
           struct P : testing::TestWithParam<int> {};
           TEST_P(P, IsSmall) { EXPECT_LT(GetParam(), 2); }
           INSTANTIATE_TEST_SUITE_P(Sizes, P, testing::Values(1, 2));)");
  const auto cell = run_cell("gtest: tests");
  EXPECT_EQ(describe(cell.tests), "2 passed, 1 failed, 2 skipped");
  EXPECT_THAT(cell.failed_tests, ElementsAre("Sizes/P.IsSmall/1"));
  EXPECT_EQ(cell.outcome.cause, Cause::wrong_result);
  EXPECT_EQ(starts(), 1);
  EXPECT_EQ(run_cell("gtest: {gtest: tests, args: ['--gtest_filter=A.*']}").state(), CellState::passed);
  EXPECT_THAT(run_cell("gtest: {gtest: tests, args: ['--gtest_filter=B.*']}").outcome.reason, HasSubstr("lists no"));
  EXPECT_THAT(run_cell("gtest: absent").outcome.reason, HasSubstr("no program absent"));
}

TEST_F(GtestStepTest, ACrashOrAnExitHidesNoLaterTest) {
  build(R"(TEST(A, First) {}
           TEST(A, Aborts) { fprintf(stderr, "CUSOLVER_STATUS_EXECUTION_FAILED\n"); abort(); }
           TEST(A, ExitsWithZero) { exit(0); }
           struct B : testing::Test { static void SetUpTestSuite() { abort(); } };
           TEST_F(B, NeverStarts) {}
           TEST(C, Last) {})");
  const auto cell = run_cell("gtest: tests");
  EXPECT_EQ(cell.tests.passed, 2);
  EXPECT_THAT(cell.failed_tests, ::testing::IsSupersetOf({"A.Aborts", "A.ExitsWithZero", "B.NeverStarts"}));
  EXPECT_EQ(cell.outcome.cause, Cause::library_call_failed);
}

TEST_F(GtestStepTest, ABrokenContextFailsNoLaterTest) {
  build(R"(TEST(A, Sticky) { is_context_broken = true; FAIL() << "an illegal memory access was encountered"; }
           TEST(A, Second) { EXPECT_FALSE(is_context_broken); }
           TEST(A, Silent) { is_context_broken = true; FAIL(); }
           TEST(A, Fourth) { EXPECT_FALSE(is_context_broken); })");
  const auto cell = run_cell("gtest: tests");
  EXPECT_THAT(cell.failed_tests, ElementsAre("A.Sticky", "A.Silent"));
  EXPECT_EQ(cell.tests.passed, 2);
  EXPECT_EQ(cell.outcome.cause, Cause::illegal_memory_access);
  const auto exit_code_expecting = [&](const char* cause) {
    return run(formatted("gtest: tests\nexpect: [{{test: A.Silent}}, {{test: A.Sticky, cause: {}}}]", cause)).exit_code;
  };
  EXPECT_EQ(exit_code_expecting("illegal-memory-access"), 0);
  EXPECT_EQ(exit_code_expecting("out-of-memory"), 1);
}

TEST_F(GtestStepTest, TheDisplaysWatchdogFailsOnlyTheTestThatItEnded) {
  build(R"(TEST(A, Slow) { is_context_broken = true; FAIL() << "the launch timed out and was terminated"; }
           TEST(A, Second) { EXPECT_FALSE(is_context_broken); })");
  const auto cell = run_cell("gtest: tests");
  EXPECT_THAT(cell.failed_tests, ElementsAre("A.Slow"));
  EXPECT_EQ(cell.outcome.cause, Cause::kernel_timeout);
}

TEST_F(GtestStepTest, AFaultOutsideTheTestsFailsTheCell) {
  build(R"(TEST(A, Passes) { if (getenv("AT_EXIT")) atexit(abort); }
           TEST(A, Hangs) { if (getenv("HANG")) pause(); }
           struct B : testing::Test { static void TearDownTestSuite() { EXPECT_FALSE(getenv("TEAR_DOWN")); } };
           TEST_F(B, Passes) {})");
  EXPECT_EQ(run_cell("gtest: tests").state(), CellState::passed);
  EXPECT_THAT(run_cell("gtest: tests\nenv: {AT_EXIT: 1}").outcome.reason, HasSubstr("after its last test"));
  EXPECT_THAT(run_cell("gtest: tests\nenv: {TEAR_DOWN: 1}").outcome.reason, HasSubstr("outside any test"));
  EXPECT_THAT(run_cell("gtest: tests\nenv: {HANG: 1}\ntimeout: 3s").outcome.reason,
              AllOf(HasSubstr("A.Hangs failed"), HasSubstr("left 1 test without a result")));
}

TEST_F(GtestStepTest, ATestThatPassesOnRetryIsFlaky) {
  build(R"(TEST(A, Steady) {}
           TEST(A, Flaky) { EXPECT_NE(std::system("mkdir $NOTES/tried"), 0); })");
  const auto cell = run_cell("gtest: tests\nretries: 3");
  EXPECT_EQ(cell.state(), CellState::passed);
  EXPECT_EQ(cell.tests.flaky, 1);
  EXPECT_EQ(starts(), 2);
}

}  // namespace
}  // namespace archgrid::test
