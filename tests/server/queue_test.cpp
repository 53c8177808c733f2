#include <future>
#include <numeric>

#include "core/base/format.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

using ::testing::StartsWith;

class ServerQueueTest : public ServerFixture {
 protected:
  bool comes_to(std::int64_t cell_id, CellState state) const {
    return eventually([&] { return cell(cell_id).state() == state; });
  }

  /// Makes it likely that a poll is already waiting. No result depends on that.
  static void pause() { std::this_thread::sleep_for(Milliseconds(200)); }
};

TEST_F(ServerQueueTest, CellsWaitWhileNoAgentHasRegistered) {
  settings.card_wait = {};
  restart();
  const auto waiting = trigger();
  EXPECT_EQ(waiting.verdict, std::nullopt);
  EXPECT_EQ(waiting.cells.at(0).state(), CellState::queued);
}

TEST_F(ServerQueueTest, ARunOfUnsupportedCellsEndsAtOnce) {
  const auto ended = trigger(request_for("{arch: [sm_70], toolkit: ['13']}"));
  EXPECT_EQ(ended.cells.at(0).state(), CellState::unsupported);
  EXPECT_EQ(ended.verdict, Verdict::incomplete);
  EXPECT_TRUE(ended.finished_at_ms);
}

TEST_F(ServerQueueTest, AWaitingClaimWakesOnANewRun) {
  enrol("box");
  EXPECT_FALSE(claim("box", "", 10));
  auto waiting = std::async(std::launch::async, [&] { return claim("box", "", 30'000); });
  pause();
  const auto id = trigger().id;
  EXPECT_EQ(waiting.get().value().run_id, id);
}

TEST_F(ServerQueueTest, AWaitingReaderWakesOnProgress) {
  enrol("box");
  const auto path = formatted("/api/v1/runs/1?wait_ms=30000&after_revision={}", trigger().revision);
  auto waiting = std::async(std::launch::async, [&] { return get(path); });
  pause();
  claim("box");
  EXPECT_EQ(decode<archgrid::Run>(waiting.get().body).cells.at(0).state(), CellState::building);
}

TEST_F(ServerQueueTest, StopsWhileAPollWaits) {
  trigger();
  const HttpRequest poll{.url = server->url() + "/api/v1/runs/1?wait_ms=30000"};
  auto waiting = std::async(std::launch::async, [&] { return HttpClient().send(poll); });
  pause();
  server.reset();
  EXPECT_THROW(waiting.get(), NetworkError);
}

TEST_F(ServerQueueTest, AnAssignmentNamesTheSourceAndHoldsNoCommand) {
  enrol("box");
  trigger();
  const auto assignment = claim("box").value();
  EXPECT_EQ(encode(assignment.source), encode(request_for().source));
  EXPECT_EQ(assignment.values, (Values{{"arch", "sm_90"}}));
  EXPECT_EQ(assignment.matrix_digest.size(), 64);
  EXPECT_THAT(encode(assignment), Not(testing::ContainsRegex("make[^s]")));
}

TEST_F(ServerQueueTest, ACellGoesToTheHostWithItsCard) {
  enrol("builder", inventory_with({}));
  enrol("hopper", inventory_with({h100}));
  enrol("ada", inventory_with({l4}));
  trigger(request_for("{arch: [sm_89, sm_90, sm_120]}"));

  const auto only_built = claim("builder").value();
  EXPECT_EQ(only_built.values.at("arch"), "sm_120");
  EXPECT_FALSE(std::get<WholeJob>(only_built.job).test_lease);
  EXPECT_FALSE(claim("builder"));
  EXPECT_EQ(gpu_of(claim("hopper").value().job), Arch{90});
  EXPECT_FALSE(claim("hopper"));
  EXPECT_EQ(gpu_of(claim("ada").value().job), Arch{89});

  finish(only_built, CellState::built);
  EXPECT_EQ(cell(only_built.cell_id).state(), CellState::built);
  EXPECT_EQ(cell(only_built.cell_id).outcome.reason, "no host has an sm_120 card");
}

TEST_F(ServerQueueTest, ACellGoesToTheHostWithItsToolkitAndLibraries) {
  auto older = inventory_with({h100});
  older.toolkits.at(0).version = "12.8.93";
  older.toolkits.at(0).libraries.emplace_back("cuquantum");
  enrol("older", older);
  enrol("newer");
  trigger(request_for("{arch: [sm_90], needs: [cuquantum]}"));
  trigger(request_for("{arch: [sm_90], toolkit: ['12.8', '13']}"));

  EXPECT_EQ(claim("newer").value().values.at("toolkit"), "13");
  EXPECT_FALSE(claim("newer"));
  EXPECT_EQ(claim("older").value().values.at("needs"), "cuquantum");
  EXPECT_EQ(claim("older").value().values.at("toolkit"), "12.8");
}

TEST_F(ServerQueueTest, ACellThatItsCardsHostCannotServeIsUnavailableAndNotBuiltElsewhere) {
  auto builder = inventory_with({});
  builder.toolkits.at(0).version = "12.8.93";
  enrol("builder", builder);
  enrol("hopper");
  const auto lacking = trigger(request_for("{arch: [sm_90], toolkit: ['12.8']}"));
  EXPECT_EQ(lacking.verdict, Verdict::incomplete);
  EXPECT_EQ(lacking.cells.at(0).state(), CellState::unavailable);
  EXPECT_THAT(lacking.cells.at(0).outcome.reason, HasSubstr("archgrid toolkit install 12.8"));

  auto foreign = request_for();
  foreign.source.repository = "https://example.test/stranger/solver";
  EXPECT_EQ(trigger(foreign).cells.at(0).state(), CellState::unavailable);
  EXPECT_FALSE(claim("builder"));
  EXPECT_FALSE(claim("hopper"));
}

TEST_F(ServerQueueTest, TwoAgentsNeverGetOneCell) {
  const Strings names{"a", "b", "c", "d", "e", "f"};
  for (const auto& name : names) enrol(name);
  trigger(request_for("{arch: [sm_90], x: [1, 2, 3, 4, 5, 6], y: [1, 2, 3, 4, 5, 6]}"));
  std::mutex mutex;
  std::vector<std::int64_t> claimed;
  std::vector<std::future<void>> agents;
  agents.reserve(names.size());
  for (const auto& name : names) {
    agents.push_back(std::async(std::launch::async, [&] {
      while (const auto assignment = claim(name)) {
        finish(*assignment, CellState::passed);
        const std::lock_guard lock(mutex);
        claimed.push_back(assignment->cell_id);
      }
    }));
  }
  for (auto& agent : agents) agent.get();
  std::vector<std::int64_t> every_cell(36);
  std::iota(every_cell.begin(), every_cell.end(), 1);
  std::ranges::sort(claimed);
  EXPECT_EQ(claimed, every_cell);
  EXPECT_EQ(run(1).verdict, Verdict::passed);
}

TEST_F(ServerQueueTest, ARepeatedClaimGetsTheSameCellButOnlyOnItsOwnHost) {
  enrol("box");
  enrol("other");
  trigger(request_for("{arch: [sm_90], x: [1, 2]}"));
  const auto first = claim("box", "once").value();
  EXPECT_EQ(encode(claim("box", "once").value()), encode(first));
  EXPECT_THAT(answer_of(post("claims", encode(Claim{protocol_version, "other", "agent of other", "once"}))),
              StartsWith("409 claim_id: "));
  EXPECT_EQ(cell(2).state(), CellState::queued);
  finish(first, CellState::built);
  EXPECT_EQ(encode(claim("box", "once").value()), encode(first));
}

TEST_F(ServerQueueTest, ANameBelongsToOneAgent) {
  enrol("box");
  trigger();
  EXPECT_THAT(answer_of(post("hosts", encode(Registration{protocol_version, "box", "twin"}))),
              StartsWith("409 another agent is online as 'box'"));
  EXPECT_THAT(answer_of(post("claims", encode(Claim{protocol_version, "box", "twin", "1"}))),
              StartsWith("409 this agent is not registered"));
  EXPECT_EQ(hosts().at(0).cards.at(0).state, CardState::ready);
  EXPECT_EQ(cell(1).state(), CellState::queued);
}

TEST_F(ServerQueueTest, ACardThatVanishesEndsItsCellInErrorAndNeverBuilt) {
  enrol("builder", inventory_with({}));
  enrol("box");
  enrol("box", inventory_with({}));
  EXPECT_EQ(hosts().at(0).cards.at(0).state, CardState::missing);
  EXPECT_THAT(trigger().cells.at(0).outcome.reason,
              AllOf(StartsWith("waiting"), HasSubstr("GPU-h100"), HasSubstr("missing")));
  EXPECT_FALSE(claim("box"));
  EXPECT_FALSE(claim("builder"));

  settings.card_wait = Milliseconds(1);
  restart();
  ASSERT_TRUE(comes_to(1, CellState::error));
  EXPECT_THAT(cell(1).outcome.fix, HasSubstr("archgrid retire"));
  EXPECT_EQ(run(1).verdict, Verdict::incomplete);
}

TEST_F(ServerQueueTest, ACardThatVanishesAfterTheBuildIsWaitedFor) {
  enrol("box");
  trigger();
  const auto assignment = claim("box").value();
  enrol("box", inventory_with({}));
  finish(assignment, CellState::built);
  EXPECT_EQ(cell(1).state(), CellState::testing);
  report(test_lease(assignment), result_of(CellState::error, "the card is gone"));
  EXPECT_EQ(cell(1).state(), CellState::queued);
  EXPECT_FALSE(claim("box"));

  enrol("box");
  finish(claim("box").value(), CellState::passed);
  EXPECT_EQ(run(1).verdict, Verdict::passed);
}

TEST_F(ServerQueueTest, AHostThatStaysOfflineEndsItsCellInError) {
  settings.lease = Milliseconds(50);
  settings.card_wait = Milliseconds(1);
  restart();
  enrol("box");
  trigger();
  ASSERT_TRUE(comes_to(1, CellState::error));
  EXPECT_EQ(cell(1).outcome.reason, "host box is offline");
  EXPECT_FALSE(hosts().at(0).online);
}

TEST_F(ServerQueueTest, OnlyRetiringACardLetsItsCellsBeBuilt) {
  enrol("box");
  enrol("box", inventory_with({}));
  trigger();
  EXPECT_THAT(answer_of(post("retirements", R"({"name": "GPU-h10"})")), HasSubstr("did you mean 'GPU-h100'"));
  EXPECT_FALSE(claim("box"));
  EXPECT_EQ(post("retirements", R"({"name": "GPU-h100"})").status, 204);
  finish(claim("box").value(), CellState::built);
  EXPECT_EQ(run(1).verdict, Verdict::built);
}

TEST_F(ServerQueueTest, ARetiredHostIsForgottenUntilItRegistersAgain) {
  enrol("box");
  EXPECT_EQ(post("retirements", R"({"name": "box"})").status, 204);
  EXPECT_THAT(hosts(), IsEmpty());
  EXPECT_EQ(post("claims", encode(Claim{protocol_version, "box", "agent of box", "1"})).status, 409);
  enrol("box", inventory_with({}));
  EXPECT_THAT(hosts().at(0).cards, IsEmpty());
}

}  // namespace
}  // namespace archgrid::test
