#include <random>
#include <set>

#include "core/base/format.hpp"
#include "core/lifecycle/transition.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

/// Makes cells and events at random, with results that are often almost good enough for a pass.
class RandomHistory {
 public:
  explicit RandomHistory(unsigned seed) : chance_(seed) {}

  Cell cell() {
    Demand demand{.gpus = CardChoice{pick<std::optional<Arch>>({Arch{90}, std::nullopt}), pick({0, 1, 1, 2})},
                  .toolkit = pick({"", "13"}),
                  .driver = pick({"", "580"}),
                  .has_tests = true,
                  .is_carried = pick({false, true}),
                  .witness = any<WitnessMode>()};
    return {.demand = demand, .outcome = Outcome{CellState::queued}};
  }

  /// It refers to `result`, which it fills anew.
  CellEvent event() {
    fill_result();
    const int errors = pick({0, 1, 2});
    const auto job = any<JobKind>();
    const auto gpu = pick<std::optional<Arch>>({Arch{90}, Arch{90}, Arch{89}, std::nullopt});
    // Most of these would end the cell, so they are rare.
    if (pick({true, false, false, false}))
      return pick<CellEvent>({RuledOut(), Unservable(), WaitedTooLong(), Cancelled(), TakenBack(), BuildLost()});
    return pick<CellEvent>({Claimed{"box", job}, Waiting(), BuildEnded{result, job, true, errors},
                            TestsEnded{result, job, gpu, errors}, SiblingBuilt{result}, Lapsed{errors},
                            Revived{"box", any<Phase>()}, Contributed{result}});
  }

  AttemptResult result;

 private:
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[chance_() % values.size()];
  }

  template <typename Enum>
  Enum any() {
    return static_cast<Enum>(chance_() % all_names<Enum>().size());
  }

  void fill_result() {
    result = {Outcome{pick({CellState::passed, CellState::passed, CellState::built, any<CellState>()})}};
    auto& outcome = result.outcome;
    outcome.evidence = {.toolkit = pick({"13.0.88", "13.0.88", "12.8.93", ""}),
                        .driver = pick({"580.1", "580.1", "570.1"})};
    outcome.gpu_work.is_idle = pick({false, false, true});
    for (int count = pick({0, 1, 1, 2}); count > 0; --count)
      outcome.evidence.cards.push_back({pick({"GPU-1", "GPU-2"}), "card", pick({Arch{90}, Arch{90}, Arch{89}})});
    for (int count = outcome.state == CellState::built ? 0 : pick({0, 1, 1, 2}); count > 0; --count)
      result.tests.push_back({std::to_string(count), pick({TestStatus::passed, any<TestStatus>()})});
    if (pick({true, false, false})) result.artifact.emplace();
  }

  std::mt19937 chance_;
};

/// Stated apart from the product's own check.
void expect_evidence_of_pass(const Cell& cell, const CellEvent& event, const AttemptResult& result) {
  const auto* tests = std::get_if<TestsEnded>(&event);
  ASSERT_TRUE(tests != nullptr || std::holds_alternative<Contributed>(event));
  const auto has = [&](TestStatus status) { return std::ranges::count(result.tests, status, &TestResult::status) > 0; };
  EXPECT_TRUE(has(TestStatus::passed) || has(TestStatus::flaky));
  EXPECT_FALSE(has(TestStatus::failed) || has(TestStatus::crashed) || has(TestStatus::timed_out));

  const auto& demand = cell.demand;
  const auto& evidence = cell.outcome.evidence;
  std::set<std::string> uuids;
  for (const auto& card : evidence.cards) {
    uuids.insert(card.uuid);
    EXPECT_EQ(card.capability, demand.gpus.capability.value_or(*card.capability));
    EXPECT_EQ(card.capability, tests != nullptr ? tests->gpu : evidence.cards[0].capability);
  }
  EXPECT_EQ(std::ssize(uuids), demand.gpus.count);
  EXPECT_TRUE(evidence.toolkit.starts_with(demand.toolkit));
  EXPECT_TRUE(uuids.empty() || evidence.driver.starts_with(demand.driver));
  EXPECT_TRUE(!cell.outcome.gpu_work.is_idle || demand.witness == WitnessMode::warn);
}

std::optional<Transition> transition_unless_refused(const Cell& cell, const CellEvent& event) {
  try {
    return transition(cell, event);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

TEST(TransitionProperty, NoSequenceReachesPassedWithoutItsEvidence) {
  std::map<CellState, int> endings;
  for (unsigned seed = 0; seed < 10'000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(formatted("seed {}", seed));
    RandomHistory history(seed);
    auto cell = history.cell();
    const auto demand = cell.demand;
    for (int count = 0; count < 100 && is_under_way(cell.state()); ++count) {
      const auto event = history.event();
      const auto step = transition_unless_refused(cell, event);
      if (!step) continue;
      cell = step->cell;
      EXPECT_EQ(cell.demand, demand);
      EXPECT_TRUE(is_under_way(cell.state()) || (step->ends_attempts && !cell.carried_build));
      if (cell.state() == CellState::passed) expect_evidence_of_pass(cell, event, history.result);
    }
    ++endings[cell.state()];
  }
  EXPECT_GT(endings[CellState::passed], 100);
  EXPECT_GT(endings[CellState::failed], 10);
}

}  // namespace
}  // namespace archgrid::test
