#include "core/verdict/verdict.hpp"

#include <tuple>

#include "core/verdict/expectations.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

/// A cell for each word: its state, then any of "+required", "+cpu" and "+xfail".
Run judged(const std::string& words) {
  Run run;
  for (const auto& word : split(words, " ")) {
    const auto parts = split(word, "+");
    Cell cell;
    cell.values = {{"n", std::to_string(run.cells.size())}};
    cell.outcome.state = from_name<CellState>(parts[0]);
    cell.required = contains(parts, "required");
    cell.demand.gpus.count = contains(parts, "cpu") ? 0 : 1;
    if (contains(parts, "xfail")) cell.expectations.emplace_back();
    check_expectations(cell, {});
    run.cells.push_back(cell);
  }
  judge_run(run);
  return run;
}

TEST(Verdict, IsTheFirstThatApplies) {
  const std::vector<std::tuple<std::string, int, Strings>> cases{
      {"failed",
       1,
       {"passed failed", "passed build-failed", "passed wrong-binary", "passed+xfail", "error failed",
        "failed+xfail failed", "built+required failed"}},
      {"incomplete",
       3,
       {"passed unavailable", "passed error", "passed cancelled", "passed error+xfail", "passed built+required",
        "passed unsupported+required", "passed build-failed+xfail+required", "unsupported",
        "unsupported build-failed+xfail"}},
      {"built",
       0,
       {"built", "built+cpu", "built unsupported", "built+xfail", "passed+cpu built", "built build-failed+xfail"}},
      {"passed",
       0,
       {"passed", "passed+required built unsupported", "passed+cpu", "passed failed+xfail+required",
        "passed build-failed+xfail", "passed wrong-binary+xfail"}}};
  for (const auto& [verdict, exit_code, runs] : cases) {
    EXPECT_EQ(exit_code_of(from_name<Verdict>(verdict)), exit_code);
    for (const auto& cells : runs) EXPECT_EQ(name_of(judged(cells).verdict.value()), verdict) << cells;
  }
}

TEST(Verdict, WaitsForEveryCell) {
  for (const auto* cells : {"failed queued+required", "passed building", "passed testing+xfail"}) {
    const auto run = judged(cells);
    EXPECT_FALSE(run.verdict) << cells;
    EXPECT_THAT(run.problems, IsEmpty());
    EXPECT_THAT(run.unchecked, IsEmpty());
  }
}

TEST(Verdict, TheSummarySaysWhatRan) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"passed built built", "3 cells: 1 ran (1 passed, 0 failed), 2 only built"},
      {"built unsupported", "2 cells: 0 ran, 1 only built, 1 unsupported; nothing ran on a GPU"},
      {"passed+cpu", "1 cell: 1 ran (1 passed, 0 failed), 0 only built; nothing ran on a GPU"},
      {"failed+xfail", "1 cell: 1 ran (0 passed, 1 failed), 0 only built; 1 failure expected"},
      {"built queued", "2 cells: 0 ran, 1 only built, 1 queued"}};
  for (const auto& [cells, summary] : cases) EXPECT_EQ(judged(cells).summary, summary);
}

TEST(Verdict, ListsProblemsAndWhatWentUnchecked) {
  const auto run = judged("passed+xfail built+required built+xfail failed+xfail");
  EXPECT_THAT(run.problems, ElementsAre("n=0: it was expected to fail, but passed", "n=1: required to run, but built"));
  EXPECT_THAT(run.unchecked, ElementsAre("n=2: expected to fail, but built"));
}

TEST(Verdict, ATestThatWasNeverBuiltIsUnchecked) {
  Cell cell;
  cell.outcome.state = CellState::build_failed;
  cell.expectations = {{}, {.test = "Svd.*"}};
  archgrid::Run run{.cells = {cell}};
  judge_run(run);
  EXPECT_THAT(run.unchecked, ElementsAre("(default): expected to fail, but build-failed"));
}

struct ExpectationCase {
  std::vector<Expectation> expectations;
  std::vector<TestResult> tests;
  bool expected = false;
  std::string broken;
};

TEST(Expectation, MatchesOnlyIfEveryFieldDoes) {
  const TestResult svd{.name = "Svd.Values", .cause = Cause::library_call_failed};
  const TestResult crash{"Warp.Sum", TestStatus::crashed};
  const TestResult passing{"Svd.Vectors", TestStatus::passed};
  const std::vector<ExpectationCase> cases{
      {{}, {svd}, false},
      {{Expectation()}, {svd, crash}, true},
      {{{.test = "Svd.*"}}, {svd, passing}, true},
      {{{.test = "Svd.*"}}, {svd, crash}, false},
      {{{.test = "Svd.*"}, {.test = "Warp.Sum"}}, {svd, crash}, true},
      {{{.test = "Svd.*", .cause = Cause::library_call_failed}}, {svd}, true},
      {{{.test = "Svd.*", .cause = Cause::wrong_result}}, {svd}, false},
      {{{.cause = Cause::library_call_failed}}, {svd, crash}, false},
      {{{.test = "test_svd[f32]"}}, {{"test_svd[f32]"}}, true},
      {{{.test = "Svd.*"}}, {passing}, false, "'Svd.*' was expected to fail, but did not"},
      {{{.test = "Svd"}}, {svd}, false, "'Svd' was expected to fail, but matches no test"},
      {{{.test = "Svd.*"}, {.test = "Qr.*"}}, {svd}, true, "'Qr.*' was expected to fail, but matches no test"}};
  for (const auto& entry : cases) {
    SCOPED_TRACE(&entry - cases.data());
    const auto state = count_tests(entry.tests).failed > 0 ? CellState::failed : CellState::passed;
    Cell cell;
    cell.outcome.state = state;
    cell.expectations = entry.expectations;
    check_expectations(cell, entry.tests);
    EXPECT_EQ(cell.outcome.state, state);
    EXPECT_EQ(cell.expected, entry.expected);
    EXPECT_EQ(cell.broken_expectation, entry.broken);
  }
}

TEST(Expectation, OfATestDoesNotExcuseTheWholeCell) {
  for (const auto state : {CellState::build_failed, CellState::wrong_binary, CellState::failed}) {
    Cell cell;
    cell.outcome.state = state;
    cell.expectations = {{.test = "*"}, {.cause = Cause::toolkit_api_removed}};
    check_expectations(cell, {});
    EXPECT_FALSE(cell.expected) << name_of(state);
    cell.outcome.cause = Cause::toolkit_api_removed;
    check_expectations(cell, {});
    EXPECT_TRUE(cell.expected) << name_of(state);
  }
}

}  // namespace
}  // namespace archgrid::test
