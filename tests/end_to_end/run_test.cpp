#include <csignal>

#include "agent/cards/card_locks.hpp"
#include "client/http_client.hpp"
#include "core/base/format.hpp"
#include "tests/support/background_archgrid.hpp"
#include "tests/support/project_fixture.hpp"

namespace archgrid::test {
namespace {

using RunTest = ProjectFixture;

TEST_F(RunTest, RunsTheCellWhoseCardIsHereAndOnlyBuildsTheOther) {
  write_file(project / "main.cu", "__global__ void fill(int* out) { *out = 1; }\nint main() {}\n");
  const auto result = run(R"(
matrix: {arch: [sm_90, "8.9"]}
build: nvcc $ARCHGRID_GENCODE main.cu -o main
test: ./main; echo "$CUDA_VISIBLE_DEVICES $MATRIX_ARCH $CUDAARCHS" >> "$NOTES/tests"
)");
  EXPECT_THAT(result.states(), ElementsAre("passed", "built"));
  EXPECT_EQ(result.verdict, Verdict::passed);
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_EQ(read_file(notes / "tests"), driver.uuid_of(0) + " sm_90 90\n");
  const auto& evidence = result.cells[0].outcome.evidence;
  EXPECT_EQ(evidence.toolkit, real_toolkit().version);
  EXPECT_EQ(evidence.nvcc, real_toolkit().nvcc);
  EXPECT_EQ(evidence.driver, "999.1");
  EXPECT_THAT(evidence.host_compiler, Not(IsEmpty()));
  EXPECT_EQ(evidence.cards.at(0).uuid, driver.uuid_of(0));
  EXPECT_THAT(result.cells[1].outcome.evidence.cards, IsEmpty());
}

TEST_F(RunTest, ABuildSeesNoCardAndNoToken) {
  environment["ARCHGRID_TOKEN"] = "secret";
  run(R"(
matrix: {gpu: [sm_90], use-mpi: ['$(on) "x"']}
build: echo "[$CUDA_VISIBLE_DEVICES$MATRIX_GPU$ARCHGRID_TOKEN] $MATRIX_USE_MPI" > "$NOTES/build"
)");
  EXPECT_EQ(read_file(notes / "build"), "[] $(on) \"x\"\n");
}

TEST_F(RunTest, EachCellGetsAFreshCopyOfTheWorkingTree) {
  shell("echo ignored > .gitignore; echo old > tracked");
  commit_all();
  shell("echo new > tracked; touch untracked ignored");
  const auto result = run(R"(
matrix: {size: [1, 2]}
gpus: 0
test: |
  grep new tracked
  ls untracked
  [[ ! -e ignored && ! -e litter ]]
  git describe --always
  touch litter
)");
  EXPECT_THAT(result.states(), ElementsAre("passed", "passed"));
  EXPECT_TRUE(result.provenance.dirty);
  EXPECT_FALSE(fs::exists(project / "litter"));
  EXPECT_TRUE(fs::is_empty(work_root));
}

TEST_F(RunTest, AFailedBuildShowsTheLinesThatMatter) {
  write_file(project / "main.cu", "int main() { return missing_name; }\n");
  const auto result = run_as_text("{matrix: {arch: [sm_90]}, build: 'seq 500; nvcc main.cu', test: 'true'}");
  EXPECT_EQ(result.outcome.code, 1);
  EXPECT_THAT(result.output, AllOf(HasSubstr("build-failed"), HasSubstr(R"(identifier "missing_name" is undefined)"),
                                   Not(HasSubstr("499"))));
}

TEST_F(RunTest, WhatCannotBeDoneHereIsNeverGreen) {
  const auto result = run("{matrix: {include: [{toolkit: 13, arch: sm_70}, {toolkit: 12.1}]}, test: 'true'}");
  EXPECT_THAT(result.states(), ElementsAre("unsupported", "unavailable"));
  EXPECT_THAT(result.cells[1].outcome.reason, HasSubstr("archgrid toolkit install 12.1"));
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(run("{matrix: {gpu: [sm_89]}, require: [{gpu: sm_89}], test: 'true'}").exit_code, 3);
}

TEST_F(RunTest, AMistakeInTheFileExitsWithTwo) {
  const auto result = run_as_text("name: x\nbiuld: make\n");
  EXPECT_EQ(result.outcome.code, 2);
  EXPECT_THAT(result.errors, AllOf(HasSubstr("archgrid.yml:2"), HasSubstr("did you mean 'build'")));
}

constexpr const char* daemon_and_wait = R"(setsid sleep 600 & echo $! > "$NOTES/new"; mv "$NOTES"/{new,pid}; wait)";

TEST_F(RunTest, ATimeLimitKillsTheWholeTree) {
  const auto cell = run_cell(formatted("timeout: 2s\ntest: {}", daemon_and_wait));
  EXPECT_EQ(cell.state(), CellState::failed);
  EXPECT_EQ(cell.tests.failed, 1);
  EXPECT_FALSE(is_running(notes / "pid"));
}

TEST_F(RunTest, AnInterruptCancelsTheRunAndKillsTheWholeTree) {
  BackgroundArchgrid running(*this, run_arguments(formatted("test: {}", daemon_and_wait), {"--json"}));
  ASSERT_TRUE(eventually([&] { return fs::exists(notes / "pid"); }));
  running.send_signal(SIGINT);
  const FinishedRun result(running.finish());
  EXPECT_THAT(result.states(), ElementsAre("cancelled"));
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_FALSE(is_running(notes / "pid"));
}

TEST_F(RunTest, ACardIsHeldDuringTestsAlone) {
  environment["LOCK"] = card_lock_path(driver.uuid_of(0));
  EXPECT_EQ(run_cell("build: flock -n $LOCK true\ntest: if flock -n $LOCK true; then exit 1; fi").state(),
            CellState::passed);
}

TEST_F(RunTest, TakesTheCardThatNobodyElseHolds) {
  driver.set_cards({"sm_90", "sm_90"});
  const auto lock = try_lock_file(card_lock_path(driver.uuid_of(0)));
  EXPECT_EQ(run_cell("test: 'true'").outcome.evidence.cards.at(0).uuid, driver.uuid_of(1));
}

TEST_F(RunTest, ACardThatWasSeenAndHasVanishedIsAnErrorUntilItIsRetired) {
  const std::string matrix = "{matrix: {gpu: [sm_90]}, test: 'true'}";
  EXPECT_EQ(run_cell(matrix).state(), CellState::passed);
  driver.set_cards({});
  const auto result = run(matrix);
  EXPECT_THAT(result.states(), ElementsAre("error"));
  EXPECT_THAT(result.cells[0].outcome.reason, HasSubstr(driver.uuid_of(0)));
  EXPECT_THAT(result.cells[0].outcome.fix, HasSubstr("archgrid retire"));
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_EQ(archgrid({"retire", driver.uuid_of(0)}).outcome.code, 0);
  EXPECT_EQ(run_cell(matrix).state(), CellState::built);
}

TEST_F(RunTest, ACardThatVanishesInMidCellIsAnError) {
  const std::string unplug = R"(sed -i 2d "$STAND_IN_DRIVER_FILE")";
  EXPECT_EQ(run_cell("test: 'true'\nbuild: " + unplug).state(), CellState::error);
  driver.set_cards({"sm_90"});
  EXPECT_EQ(run_cell("test: " + unplug).state(), CellState::error);
}

TEST_F(RunTest, ServesThePagesAfterTheRun) {
  BackgroundArchgrid running(*this,
                             run_arguments("{name: solver, test: echo from the log}", {"--listen", "127.0.0.1:0"}));
  const auto url = running.await_message(R"(Serving the matrix at (\S+))");
  HttpClient http;
  EXPECT_THAT(http.send({.url = url}).body, AllOf(HasSubstr("solver"), HasSubstr("passed")));
  EXPECT_THAT(http.send({.url = url + "attempts/2"}).body, HasSubstr("from the log"));
  running.send_signal(SIGINT);
  EXPECT_TRUE(running.finish().outcome.succeeded());
}

}  // namespace

}  // namespace archgrid::test
