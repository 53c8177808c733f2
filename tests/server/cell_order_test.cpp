#include "core/base/format.hpp"
#include "server/scheduling/reservations.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

class CellOrderTest : public ServerFixture {
 protected:
  CellOrderTest() { enrol("box"); }

  archgrid::Run push(const Provenance& provenance = {.ref = "refs/heads/main"},
                     const std::string& axes = "{arch: [sm_90], n: [a, b, c]}") const {
    auto request = request_for(axes);
    request.provenance = provenance;
    return trigger(request);
  }

  /// Does all that is queued, and returns the cells in the order in which they came. The named ones fail.
  std::string work(const std::string& failing = "", const std::string& host = "box") const {
    std::string order;
    while (const auto assignment = claim(host)) {
      const auto& name = assignment->values.at("n");
      order += name;
      finish(*assignment, failing.find(name) == std::string::npos ? CellState::passed : CellState::failed);
    }
    return order;
  }

  std::string next_of(const std::string& host) const {
    const auto assignment = claim(host);
    return assignment ? assignment->values.at("n") : "nothing";
  }

  /// A host that says it will wait, and then leaves without a word. So it counts as idle, but takes nothing.
  void leave_a_waiting_claim(const std::string& host) const {
    const Claim message{protocol_version, host, "agent of " + host, "left by " + host};
    const HttpRequest request{"POST", server->url() + "/api/v1/claims?wait_ms=30000",
                              Strings{"Authorization: Bearer " + admin_token}, encode(message), Milliseconds(1000)};
    EXPECT_THROW(HttpClient().send(request), NetworkError);
  }
};

TEST_F(CellOrderTest, WhatFailedLastTimeComesFirstUntilItPasses) {
  push();
  EXPECT_EQ(work("c"), "abc");
  const auto second = push();
  EXPECT_EQ(work("bc"), "cab");
  EXPECT_EQ(run(second.id).cells.at(2).values.at("n"), "c");
  EXPECT_EQ(run(second.id).cells.at(2).id, second.cells.at(0).id + 2);
  restart();
  push();
  EXPECT_EQ(work(), "bca");
  push();
  EXPECT_EQ(work(), "abc");
}

TEST_F(CellOrderTest, SoItDoesAmongCellsThatAskForDifferentThings) {
  const std::string axes = "{include: [{arch: sm_90, n: a}, {arch: sm_90, toolkit: '13', n: b}]}";
  push({.ref = "refs/heads/main"}, axes);
  EXPECT_EQ(work("b"), "ab");
  push({.ref = "refs/heads/main"}, axes);
  EXPECT_EQ(work(), "ba");
}

TEST_F(CellOrderTest, APullRequestGoesByItsOwnFailuresAndThoseOfItsBase) {
  const Provenance pull{.ref = "refs/heads/main", .base = "main", .pull_request = 7};
  push(pull);
  EXPECT_EQ(work("b"), "abc");
  push();
  EXPECT_EQ(work("c"), "abc");
  push(pull);
  EXPECT_EQ(work(), "bca");
  push({.ref = "refs/heads/other"});
  EXPECT_EQ(work(), "abc");
  push();
  EXPECT_EQ(work(), "cab");
}

TEST_F(CellOrderTest, NeitherACancelNorTheRerunOfAnOldRunForgetsAFailure) {
  const auto old = push();
  work();
  push();
  work("c");
  ASSERT_EQ(post(formatted("runs/{}/cancel", push().id)).status, 200);
  ASSERT_EQ(post(formatted("runs/{}/rerun", old.id)).status, 201);
  work();
  push();
  EXPECT_EQ(work(), "cab");
}

TEST_F(CellOrderTest, AHostTakesItsOwnCellsFirstAndThenThoseOfABusyOne) {
  enrol("other");
  push();
  const auto first = claim("box").value();
  const auto second = claim("other").value();
  finish(first, CellState::passed);
  finish(second, CellState::passed);
  EXPECT_EQ(work(), "c");
  push();
  EXPECT_EQ(next_of("box"), "a");
  EXPECT_EQ(work("", "other"), "bc");
  push();
  EXPECT_EQ(work("", "other"), "bca");
}

TEST_F(CellOrderTest, AnIdleWarmHostIsLeftOneCellAndNotForLong) {
  enrol("cold");
  push();
  work("c");
  leave_a_waiting_claim("box");
  push();
  EXPECT_EQ(next_of("cold"), "a");
  Strings rest;
  while (rest.size() < 2) rest.push_back(claim("cold", "", 30'000).value().values.at("n"));
  EXPECT_THAT(rest, ::testing::UnorderedElementsAre("b", "c"));
}

TEST_F(CellOrderTest, ANewCombinationIsWarmWhereItsProjectWasBuilt) {
  enrol("cold");
  push();
  work();
  leave_a_waiting_claim("box");
  push({.ref = "refs/heads/main"}, "{arch: [sm_90], n: [x]}");
  EXPECT_EQ(next_of("cold"), "nothing");
  EXPECT_EQ(next_of("box"), "x");
}

TEST_F(CellOrderTest, NoCellIsLeftToAWarmHostThatCannotTakeIt) {
  enrol("cold");
  push();
  work();
  leave_a_waiting_claim("box");
  ASSERT_EQ(post("host-states", R"({"name": "box", "state": "paused"})").status, 204);
  push();
  EXPECT_EQ(next_of("cold"), "a");
}

TEST_F(CellOrderTest, AHostForWhichNothingFittedSeesWhatIsQueuedOrChangesLater) {
  enrol("small", inventory_with({l4}));
  push();
  EXPECT_EQ(next_of("small"), "nothing");
  push({.ref = "refs/heads/main"}, "{arch: [sm_89], n: [x]}");
  const auto taken = claim("small").value();
  EXPECT_EQ(next_of("small"), "nothing");
  ASSERT_EQ(report(build_lease(taken), result_of(CellState::error, "the disk is full")), "204");
  EXPECT_EQ(next_of("small"), "x");
  EXPECT_EQ(next_of("small"), "nothing");
  enrol("small", inventory_with({l4, Card{"GPU-new", "NVIDIA H100", Arch{90}, 81559}}));
  EXPECT_EQ(next_of("small"), "a");
}

TEST_F(CellOrderTest, AnAssignmentNamesEachCommitThatTheGridStillShows) {
  const auto push_commit = [&](char digit, const std::string& names) {
    auto request = request_for(formatted("{{arch: [sm_90], n: [{}]}}", names));
    request.source.digest = std::string(40, digit);
    trigger(request);
  };
  for (const auto& [digit, names] : {std::pair{'1', "a, b, c"}, {'2', "b"}, {'3', "b, d"}, {'4', "a"}}) {
    push_commit(digit, names);
    work();
  }
  push_commit('5', "a");
  EXPECT_THAT(claim("box").value().earlier_commits,
              ElementsAre(std::string(40, '4'), std::string(40, '3'), std::string(40, '1')));
}

TEST(Reservations, OneThatHasExpiredIsNotMadeAgainThoughItsHostStaysIdle) {
  Reservations reservations;
  EXPECT_FALSE(reservations.reserve(1, "box"));
  reservations.note_idle("box", std::chrono::hours(1));
  EXPECT_TRUE(reservations.reserve(1, "box"));
  ASSERT_TRUE(eventually([&] { return reservations.expire(); }));
  EXPECT_FALSE(reservations.reserve(2, "box"));
  reservations.note_idle("box", std::chrono::hours(1));
  EXPECT_FALSE(reservations.reserve(1, "box"));
  EXPECT_TRUE(reservations.reserve(2, "box"));
  EXPECT_TRUE(reservations.release(3, "box")) << "the others must hear that cell 2 is free";
  EXPECT_FALSE(reservations.reserve(2, "box"));
}

}  // namespace
}  // namespace archgrid::test
