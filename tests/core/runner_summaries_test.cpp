#include "core/results/runner_summaries.hpp"

#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

std::string counts_in(std::string_view output) { return describe(RunnerSummaries(output).counts()); }

TEST(RunnerSummariesTest, AddsUpEachRunnersCounts) {
  EXPECT_EQ(counts_in("\x1b[32m==== 3 passed, 2 skipped, 1 warning in 61.20s (0:01:01) ====\x1b[0m"),
            "3 passed, 2 skipped");
  EXPECT_EQ(counts_in("Ran 4 tests in 0.001s\n\nOK (skipped=3)"), "1 passed, 3 skipped");
  EXPECT_EQ(counts_in("# TOTAL: 6\n# PASS:  1\n# SKIP:  2\n# XFAIL: 0\n# FAIL:  3"), "1 passed, 3 failed, 2 skipped");
  EXPECT_EQ(counts_in(" 1/10 Test  #1: a b ...   Passed    0.02 sec\n2/10 Test #2: c ....***Timeout 1.00 sec"),
            "1 passed, 1 failed");
}

TEST(RunnerSummariesTest, NamesTheTestsThatCtestHasTimedOut) {
  const RunnerSummaries summaries(
      "1/2 Test #1: a b. .....***Timeout   1.00 sec\n2/2 Test #2: Timeout ...***Failed 0.00 sec");
  EXPECT_EQ(summaries.timed_out_tests(), std::set<std::string>{"a b."});
}

TEST(RunnerSummariesTest, OnlyARunnersOwnWordsSayThatNothingRan) {
  for (const auto* output : {"", "all tests passed", "-- No tests were found!!! in docs", "0 steps in 1.5s"}) {
    EXPECT_FALSE(RunnerSummaries(output).ran_nothing()) << output;
    EXPECT_FALSE(RunnerSummaries(output).found_no_tests()) << output;
  }
  EXPECT_TRUE(RunnerSummaries("[  PASSED  ] 0 tests.").found_no_tests());
  EXPECT_FALSE(RunnerSummaries("[  PASSED  ] 0 tests.\n[  PASSED  ] 1 test.").found_no_tests()) << "as with shards";
  EXPECT_TRUE(RunnerSummaries("[  PASSED  ] 1 test.\nNo tests were found!!!").found_no_tests());
}

}  // namespace
}  // namespace archgrid::test
