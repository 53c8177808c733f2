#include <future>

#include "core/base/format.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

using ::testing::StartsWith;

/// Starts with the one cell of run 1 leased to the host "box".
class ServerLeaseTest : public ServerFixture {
 protected:
  ServerLeaseTest() {
    enrol("box");
    trigger();
    held = claim("box").value();
  }

  /// Leases are short only meanwhile, so that no other step races with one.
  void let_the_lease_expire() {
    const auto usual = std::exchange(settings.lease, Milliseconds(50));
    restart();
    ASSERT_TRUE(
        eventually([&] { return cell(1).state() == CellState::queued || cell(1).state() == CellState::error; }));
    settings.lease = usual;
    restart();
  }

  std::string build_log(const std::string& query = "") const { return get("/api/v1/attempts/1/log" + query).body; }

  Assignment held;
};

TEST_F(ServerLeaseTest, ACellIsBuiltAndThenTested) {
  EXPECT_EQ(cell(1).state(), CellState::building);
  EXPECT_EQ(report(build_lease(held), result_of(CellState::built)), "204");
  EXPECT_EQ(cell(1).state(), CellState::testing);
  EXPECT_EQ(run(1).verdict, std::nullopt);
  EXPECT_EQ(report(test_lease(held), test_result(CellState::passed)), "204");

  EXPECT_EQ(run(1).verdict, Verdict::passed);
  EXPECT_EQ(cell(1).tests.passed, 1);
  EXPECT_THAT(cell(1).outcome.evidence.cards, ElementsAre(h100));
  EXPECT_EQ(attempts(1).at(0).outcome.value().state, CellState::built);
  EXPECT_EQ(attempts(1).at(1).outcome.value().state, CellState::passed);
}

TEST_F(ServerLeaseTest, FailedTestsAreCountedAndListedFirst) {
  finish(held, CellState::built);
  auto failure = test_result(CellState::failed);
  failure.tests = {{"A", TestStatus::passed}, {"B", TestStatus::skipped}, {"C", TestStatus::crashed, 5, "SIGSEGV"}};
  report(test_lease(held), failure);
  EXPECT_EQ(run(1).verdict, Verdict::failed);
  EXPECT_EQ(describe(cell(1).tests), "1 passed, 1 failed, 1 skipped");
  EXPECT_THAT(cell(1).failed_tests, ElementsAre("C"));
  EXPECT_EQ(get("/api/v1/cells/1/tests?limit=1").body,
            formatted("{{\"next_offset\":1,\"tests\":[{}]}}\n", encode(failure.tests[2])));
  EXPECT_EQ(get("/api/v1/cells/1/tests?offset=2").body,
            formatted("{{\"next_offset\":null,\"tests\":[{}]}}\n", encode(failure.tests[0])));
}

TEST_F(ServerLeaseTest, AFailedBuildWithdrawsTheTestLease) {
  finish(held, CellState::build_failed);
  EXPECT_THAT(report(test_lease(held), test_result(CellState::passed)), StartsWith("410"));
  EXPECT_EQ(cell(1).state(), CellState::build_failed);
}

TEST_F(ServerLeaseTest, ARepeatedReportChangesNothing) {
  finish(held, CellState::failed);
  const auto before = encode(run(1));
  EXPECT_EQ(report(build_lease(held), result_of(CellState::built)), "204");
  EXPECT_EQ(report(test_lease(held), test_result(CellState::failed)), "204");
  EXPECT_EQ(report(test_lease(held), test_result(CellState::passed)), "204");
  EXPECT_EQ(encode(run(1)), before);
}

TEST_F(ServerLeaseTest, OnlyTestsAfterABuildCanPass) {
  EXPECT_EQ(report(build_lease(held), test_result(CellState::passed)),
            "400 outcome.state: a build cannot end as 'passed'");
  EXPECT_EQ(report(test_lease(held), test_result(CellState::passed)), "409 the build has not been reported yet");
  finish(held, CellState::built);
  EXPECT_EQ(report(test_lease(held), result_of(CellState::built)), "400 outcome.state: a test cannot end as 'built'");
  EXPECT_EQ(cell(1).state(), CellState::testing);
}

TEST_F(ServerLeaseTest, RefusesAPassThatItsTestsDoNotBearOut) {
  finish(held, CellState::built);
  const auto answer_with = [&](std::vector<TestResult> tests) {
    auto pass = test_result(CellState::passed);
    pass.tests = std::move(tests);
    return report(test_lease(held), pass);
  };
  const std::string refusal = "400 outcome.state: 'passed' needs a passing test and no failing one";
  EXPECT_EQ(answer_with({}), refusal);
  EXPECT_EQ(answer_with({{"A", TestStatus::skipped}}), refusal);
  EXPECT_EQ(answer_with({{"A", TestStatus::passed}, {"B", TestStatus::timed_out}}), refusal);
  EXPECT_EQ(answer_with({{"A", TestStatus::passed}, {"A", TestStatus::passed}}), "400 tests: two are named 'A'");
  EXPECT_EQ(cell(1).state(), CellState::testing);
  EXPECT_EQ(answer_with({{"A", TestStatus::passed}}), "204");
  EXPECT_EQ(cell(1).state(), CellState::passed);
}

TEST_F(ServerLeaseTest, RefusesAPassThatItsEvidenceDoesNotBearOut) {
  const Card second{"GPU-second", h100.name, h100.capability};
  enrol("box", inventory_with({h100, second}));
  trigger(request_for("{arch: [sm_90], toolkit: ['13'], driver: ['580'], gpus: [2]}"));
  const auto pair = claim("box").value();
  finish(pair, CellState::built);
  const auto answer_with = [&](const char* toolkit, const char* driver, std::vector<Card> cards) {
    auto pass = test_result(CellState::passed);
    pass.outcome.evidence = {.toolkit = toolkit, .driver = driver, .cards = std::move(cards)};
    return report(test_lease(pair), pass);
  };
  for (const auto& cards : std::vector<std::vector<Card>>{{}, {h100}, {h100, l4}, {h100, h100}, {h100, second, l4}}) {
    EXPECT_EQ(answer_with("13.0.88", "580.1", cards), "400 outcome.evidence.cards: 'passed' needs 2 cards of sm_90");
  }
  EXPECT_THAT(answer_with("12.8.93", "580.1", {h100, second}), StartsWith("400 outcome.evidence.toolkit"));
  EXPECT_THAT(answer_with("", "580.1", {h100, second}), StartsWith("400 outcome.evidence.toolkit"));
  EXPECT_THAT(answer_with("13.0.88", "590.1", {h100, second}), StartsWith("400 outcome.evidence.driver"));
  EXPECT_EQ(cell(pair.cell_id).state(), CellState::testing);
  EXPECT_EQ(answer_with("13.0.88", "580.1", {h100, second}), "204");
}

TEST_F(ServerLeaseTest, LogChunksMayRepeatAndOverlapButLeaveNoGap) {
  EXPECT_EQ(send_log(build_lease(held), 0, "abc").body, "{\"log_bytes\":3}\n");
  EXPECT_EQ(send_log(build_lease(held), 0, "abc").body, "{\"log_bytes\":3}\n");
  EXPECT_EQ(send_log(build_lease(held), 1, "XXdef").body, "{\"log_bytes\":6}\n");
  EXPECT_EQ(answer_of(send_log(build_lease(held), 7, "h")), "409 offset: the log has only 6 bytes");
  EXPECT_THAT(answer_of(send_log(build_lease(held), -1, "abcdefgh")), StartsWith("400 offset"));
  EXPECT_EQ(send_log(build_lease(held), 6, std::string(max_log_chunk_bytes + 1, 'x')).status, 413);
  EXPECT_EQ(build_log(), "abcdef");
  EXPECT_EQ(build_log("?offset=2&limit=3"), "cde");
  EXPECT_EQ(build_log("?offset=99"), "");
}

TEST_F(ServerLeaseTest, ALogKeepsEveryByteAndClosesWithItsReport) {
  const auto bytes = std::string("\0\xff\r\n", 4) + std::string(max_log_chunk_bytes - 4, 'x');
  EXPECT_EQ(send_log(build_lease(held), 0, bytes).status, 200);
  finish(held, CellState::built);
  EXPECT_EQ(send_log(build_lease(held), 0, bytes).status, 200);
  EXPECT_EQ(send_log(build_lease(held), std::ssize(bytes), "late").status, 410);
  EXPECT_TRUE(build_log() == bytes);
}

TEST_F(ServerLeaseTest, AnExpiredLeaseIsRetriedTwiceAndThenEndsInError) {
  for (int retry = 0; retry < 2; ++retry) {
    let_the_lease_expire();
    EXPECT_EQ(claim("box").value().cell_id, 1);
  }
  let_the_lease_expire();
  EXPECT_EQ(cell(1).state(), CellState::error);
  EXPECT_EQ(cell(1).outcome.reason, "the agent on box stopped answering (tried 3 times)");
  EXPECT_EQ(run(1).verdict, Verdict::incomplete);
}

TEST_F(ServerLeaseTest, AHeartbeatKeepsOnlyItsOwnLeaseAlive) {
  trigger();
  const auto silent = claim("box").value();
  settings.lease = std::chrono::seconds(4);
  restart();
  ASSERT_TRUE(eventually([&] {
    heartbeat(build_lease(held));
    return cell(silent.cell_id).state() == CellState::queued;
  }));
  EXPECT_EQ(cell(1).state(), CellState::building);
}

TEST_F(ServerLeaseTest, ALateReportNeverOverwrites) {
  finish(held, CellState::built);
  let_the_lease_expire();
  const auto second = claim("box").value();
  EXPECT_THAT(heartbeat(test_lease(held)), StartsWith("410"));
  EXPECT_THAT(report(test_lease(held), test_result(CellState::passed)), StartsWith("410"));
  EXPECT_EQ(report(build_lease(held), result_of(CellState::built)), "204");
  EXPECT_EQ(cell(1).state(), CellState::building);

  finish(second, CellState::failed);
  EXPECT_THAT(report(test_lease(held), test_result(CellState::passed)), StartsWith("410"));
  EXPECT_EQ(cell(1).state(), CellState::failed);
}

TEST_F(ServerLeaseTest, AHostsErrorIsRetriedUnlessItWouldRecur) {
  report(build_lease(held), result_of(CellState::error, "the disk is full"));
  EXPECT_EQ(cell(1).state(), CellState::queued);
  finish(claim("box").value(), CellState::error);
  EXPECT_EQ(cell(1).state(), CellState::error);
  EXPECT_EQ(attempts(1).at(0).outcome.value().reason, "the disk is full");
}

TEST_F(ServerLeaseTest, ACancelReachesAWaitingHeartbeat) {
  auto waiting = std::async(std::launch::async, [&] { return heartbeat(build_lease(held), 30'000); });
  EXPECT_EQ(heartbeat(build_lease(held), 200), "204");
  EXPECT_EQ(decode<archgrid::Run>(post("runs/1/cancel").body).verdict, Verdict::incomplete);
  EXPECT_EQ(waiting.get(), "410 the lease has ended: the run was cancelled");
  EXPECT_THAT(report(build_lease(held), result_of(CellState::built)), StartsWith("410"));
  EXPECT_EQ(cell(1).state(), CellState::cancelled);
}

TEST_F(ServerLeaseTest, ACancelDuringTheTestsShowsOnBothLeases) {
  finish(held, CellState::built);
  EXPECT_EQ(heartbeat(build_lease(held)), "204");
  post("runs/1/cancel");
  EXPECT_THAT(heartbeat(test_lease(held)), StartsWith("410"));
  EXPECT_THAT(heartbeat(build_lease(held)), StartsWith("410"));
}

TEST_F(ServerLeaseTest, ACancelKeepsResultsAndEmptiesTheQueue) {
  trigger(request_for("{arch: [sm_90], x: [1, 2]}"));
  finish(claim("box").value(), CellState::passed);
  const auto cancelled = post("runs/2/cancel").body;
  EXPECT_EQ(post("runs/2/cancel").body, cancelled);
  EXPECT_EQ(cell(2).state(), CellState::passed);
  EXPECT_EQ(cell(3).state(), CellState::cancelled);
  EXPECT_EQ(cell(1).state(), CellState::building);
  EXPECT_FALSE(claim("box"));
}

TEST_F(ServerLeaseTest, ARerunIsANewRunOfTheSameRequest) {
  auto request = request_for("{arch: [sm_89, sm_90]}");
  request.selection.only = {"arch=sm_90"};
  request.provenance.trust = Trust::fork;
  trigger(request);
  const auto first = claim("box").value();
  finish(first, CellState::failed);

  const auto again = decode<archgrid::Run>(post("runs/2/rerun", R"({"request_id": "again"})").body);
  EXPECT_EQ(again.id, 3);
  EXPECT_EQ(decode<archgrid::Run>(post("runs/2/rerun", R"({"request_id": "again"})").body).id, 3);
  EXPECT_EQ(again.cells.size(), 1);
  const auto second = claim("box").value();
  EXPECT_EQ(second.matrix_digest, first.matrix_digest);
  EXPECT_EQ(second.trust, Trust::fork);
  finish(second, CellState::passed);
  EXPECT_EQ(run(3).verdict, Verdict::passed);
  EXPECT_EQ(run(2).verdict, Verdict::failed);
}

}  // namespace
}  // namespace archgrid::test
