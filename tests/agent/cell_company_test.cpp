#include "agent/jobs/cell_company.hpp"

#include <fcntl.h>

#include <future>

#include "agent/reuse/compile_slots.hpp"
#include "core/base/files.hpp"
#include "core/base/waiting.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

class CellCompanyTest : public ::testing::Test {
 protected:
  using enum CellStage;

  /// Each makes a build of its own, in one project.
  CellHabits& add(CellStage stage, Company company = Company::builds_ahead) {
    return cells
        .emplace_back(CellAtWork{Arch{90}, stage, CellHabits{company, 1, "cache", std::to_string(cells.size())}})
        .habits;
  }

  std::optional<BuildsAhead> opening(int most_ahead = 1) const {
    const auto found = opening_beside(cells, cards, most_ahead);
    return found ? std::optional(found->builds_ahead) : std::nullopt;
  }

  bool may_last_build() const { return may_start_build(cells, cells.size() - 1, cards); }

  std::vector<CellAtWork> cells;
  CardCounts cards{{Arch{90}, 1}};
};

TEST_F(CellCompanyTest, OnlySoManyCellsAreAhead) {
  EXPECT_EQ(opening(), BuildsAhead::never);
  add(testing);
  EXPECT_EQ(opening(), BuildsAhead::always);
  add(awaiting_tests);
  EXPECT_EQ(opening(), std::nullopt);
  EXPECT_EQ(opening(2), BuildsAhead::always);
}

TEST_F(CellCompanyTest, AFreeCardIsOfferedWhateverIsAhead) {
  cards[Arch{89}] = 1;
  add(testing);
  EXPECT_EQ(opening(), BuildsAhead::for_busy_cards);
  add(awaiting_tests);
  EXPECT_EQ(opening(), BuildsAhead::never);
  EXPECT_THAT(opening_beside(cells, cards, 1).value().busy_capabilities, ElementsAre(Arch{90}));
  add(testing, Company::none);
  EXPECT_EQ(opening(), std::nullopt);
}

TEST_F(CellCompanyTest, BuildsRunSideBySideOnlyIfTheyShareTheCoresAndDiffer) {
  add(building);
  auto& next = add(awaiting_build);
  EXPECT_TRUE(may_last_build());
  next.build_name = cells.front().habits.build_name;
  EXPECT_FALSE(may_last_build());
  next.build_name = "another";
  next.object_cache = "another project's";
  EXPECT_FALSE(may_last_build());
  cells.front().stage = testing;
  EXPECT_TRUE(may_last_build());
}

TEST_F(CellCompanyTest, ACellThatNeedsQuietWaitsForAFreeCard) {
  add(testing);
  add(awaiting_build, Company::for_free_cards);
  EXPECT_FALSE(may_last_build());
  cards[Arch{90}] = 2;
  EXPECT_TRUE(may_last_build());
  cells.front().stage = building;
  EXPECT_FALSE(may_last_build());
}

TEST_F(CellCompanyTest, TestsTakeTurnsAtTheCardsAndAreNotOvertaken) {
  cards[Arch{90}] = 2;
  add(testing);
  add(awaiting_tests).cards = 2;
  add(awaiting_tests);
  EXPECT_FALSE(may_start_tests(cells, 1, cards));
  EXPECT_FALSE(may_start_tests(cells, 2, cards));
  cells.erase(cells.begin());
  cards[Arch{90}] = 0;  // it must go on, to find that they are gone
  EXPECT_TRUE(may_start_tests(cells, 0, cards));
}

TEST_F(CellCompanyTest, TestsWithoutACardTakeTurnsToo) {
  add(testing);
  add(awaiting_tests).cards = 0;
  add(awaiting_tests).cards = 0;
  EXPECT_TRUE(may_start_tests(cells, 1, cards));
  EXPECT_FALSE(may_start_tests(cells, 2, cards));
}

TEST_F(CellCompanyTest, MoreAreAheadWithMoreCoresAndMemory) {
  constexpr std::int64_t gib = 1 << 30;
  EXPECT_EQ(usual_cells_ahead(2, 4 * gib), 1);
  EXPECT_EQ(usual_cells_ahead(16, 128 * gib), 4);
  EXPECT_EQ(usual_cells_ahead(16, 24 * gib), 2);
  EXPECT_EQ(usual_cells_ahead(128, 512 * gib), 7);
}

TEST(CompileSlotsTest, ASlotIsHeldUntilItsDescriptorIsClosed) {
  const TemporaryFolder folder;
  const auto take = [&] {
    Descriptor slots(open((folder.path() / "slots").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    take_compile_slot(slots.number(), 2, unix_time_ms());
    return slots;
  };
  auto first = std::optional(take());
  const auto second = take();
  auto third = std::async(std::launch::async, take);
  EXPECT_EQ(third.wait_for(Milliseconds(200)), std::future_status::timeout);
  first.reset();
  EXPECT_TRUE(third.get());
}

}  // namespace
}  // namespace archgrid::test
