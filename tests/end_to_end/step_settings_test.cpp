
#include "core/base/format.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/project_fixture.hpp"

namespace archgrid::test {
namespace {

using StepSettingsTest = ProjectFixture;

TEST_F(StepSettingsTest, FailIfCatchesAnErrorBehindExitZero) {
  const std::string patterns = "fail_if: ['(?i)falling back', ^NaN$]\n";
  EXPECT_EQ(run_cell(patterns + "test: echo NaNs are fine").state(), CellState::passed);
  EXPECT_THAT(run_cell(patterns + R"(test: printf 'NaN\r\n')").outcome.reason, HasSubstr("matches fail_if '^NaN$'"));
  const auto cell = run_cell(patterns + "test: printf 'no kernel image is available. Falling back to CPU' >&2");
  EXPECT_EQ(cell.state(), CellState::failed);
  EXPECT_EQ(cell.outcome.cause, Cause::arch_not_in_binary);
  EXPECT_EQ(run_cell("build: {run: echo no CUDA found, fail_if: no CUDA}").state(), CellState::build_failed);
}

TEST_F(StepSettingsTest, PassIfNeedsEveryPatternAndExcusesNothing) {
  const std::string patterns = "pass_if: [on the GPU, finished]\n";
  EXPECT_EQ(run_cell(patterns + "test: echo on the GPU; echo finished").state(), CellState::passed);
  EXPECT_THAT(run_cell(patterns + "test: echo finished").outcome.reason,
              HasSubstr("nothing that matches pass_if 'on the GPU'"));
  EXPECT_EQ(run_cell(patterns + "test: echo finished on the GPU; exit 1").state(), CellState::failed);
}

TEST_F(StepSettingsTest, FailIfSeesOutputThatOnlyTheResultsHold) {
  write_file(project / "a.xml", R"(<testsuite><testcase name="quiet"/>
    <testcase name="scf"><system-err>fallback to CPU</system-err></testcase></testsuite>)");
  EXPECT_THAT(run_cell("test: cp a.xml out.xml\nresults: out.xml\nfail_if: fallback").failed_tests, ElementsAre("scf"));
}

TEST_F(StepSettingsTest, RetriesAreBoundedAndShown) {
  const auto matrix = [&](int retries) {
    fs::remove(notes / "tries");
    return formatted("retries: {}\ntest: echo >> $NOTES/tries; test $(wc -l < $NOTES/tries) = 3", retries);
  };
  EXPECT_EQ(run_cell(matrix(1)).state(), CellState::failed);
  EXPECT_THAT(run_as_text(matrix(5)).output, HasSubstr("passed 1 test, 1 flaky"));
  EXPECT_EQ(read_file(notes / "tries"), "\n\n\n");
}

TEST_F(StepSettingsTest, ARetryThatDropsTheFailedTestDoesNotPass) {
  write_file(project / "first.xml",
             R"(<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>)");
  write_file(project / "second.xml", R"(<testsuite><testcase name="a"/></testsuite>)");
  const auto cell = run_cell("retries: 1\nresults: out.xml\ntest: mv first.xml out.xml || cp second.xml out.xml");
  EXPECT_THAT(cell.failed_tests, ElementsAre("b"));
}

TEST_F(StepSettingsTest, VariablesArriveAsWrittenAndAStepsOwnWin) {
  run(R"(env: {A: '$(exit 1) "x"', B: top}
build: echo "$A $B" > $NOTES/build
test: {run: echo "$B" > $NOTES/test, env: {B: own}})");
  EXPECT_EQ(read_file(notes / "build"), "$(exit 1) \"x\" top\n");
  EXPECT_EQ(read_file(notes / "test"), "own\n");
}

TEST_F(StepSettingsTest, ASubsetPicksCellsAndListsWhatItLeavesUnchecked) {
  const std::string matrix = R"(matrix: {size: [small, medium, large]}
subsets: {quick: [{size: small}, {size: medium}], nightly: all}
require: [{size: large}]
test: exit 0)";
  const auto quick = run(matrix, {"--subset", "quick"});
  EXPECT_EQ(quick.cells.size(), 2);
  EXPECT_THAT(quick.unchecked, ElementsAre(HasSubstr("size=large")));
  EXPECT_EQ(run(matrix, {"--subset", "nightly"}).cells.size(), 3);
  EXPECT_THAT(run_as_text(matrix, {"--subset", "quik"}).errors, HasSubstr("did you mean 'quick'?"));
}

TEST_F(StepSettingsTest, AFailedCellGivesACommandThatReproducesItAndAReport) {
  const auto result = run(R"(matrix: {solver: [direct, "it's `new`"], size: [1, 2]}
test: test "$MATRIX_SOLVER" = direct || { echo '``` cudaErrorIllegalAddress'; exit 1; })");
  EXPECT_THAT(result.cells[0].reproduce, IsEmpty());
  const auto& failed = result.cells.at(3);
  const auto command = formatted("archgrid() {{ {} \"$@\"; }}; {} --json --work-root {} || true",
                                 archgrid_binary().string(), failed.reproduce, work_root.string());
  const FinishedRun again(CapturedProcess{.output = shell(command)});
  EXPECT_THAT(again.states(), ElementsAre("failed"));
  EXPECT_EQ(again.cells[0].values, failed.values);

  EXPECT_THAT(archgrid({"report", std::to_string(failed.id)}).output,
              AllOf(HasSubstr("**Cause:** illegal-memory-access"), HasSubstr("``` cudaErrorIllegalAddress\n````\n"),
                    HasSubstr("exactly when solver=it's `new`"), HasSubstr(failed.reproduce)));
}

}  // namespace
}  // namespace archgrid::test
