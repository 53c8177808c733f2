
#include "core/verdict/guilty_axis.hpp"
#include "core/base/format.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

/// A letter for each cell of arch [89, 120] by toolkit [12, 13] by cuquantum [on, off]: passed, failed, built, did not
/// compile, error, or a known failure.
Strings findings(const std::string& letters) {
  const std::map<char, CellState> states{{'p', CellState::passed}, {'f', CellState::failed},
                                         {'b', CellState::built},  {'c', CellState::build_failed},
                                         {'e', CellState::error},  {'k', CellState::failed}};
  Run run{.keys = {"arch", "toolkit", "cuquantum"}};
  for (unsigned index = 0; index < letters.size(); ++index) {
    auto& cell = run.cells.emplace_back();
    cell.values = {{"arch", index < 4 ? "sm_89" : "sm_120"},
                   {"toolkit", index % 4 < 2 ? "12" : "13"},
                   {"cuquantum", index % 2 == 0 ? "on" : "off"}};
    cell.outcome.state = states.at(letters[index]);
    cell.expected = letters[index] == 'k';
  }
  Strings summaries;
  for (const auto& axis : find_guilty_axes(run.cells, run.keys)) summaries.push_back(axis.summary);
  return summaries;
}

TEST(GuiltyAxis, NamesTheFewestKeys) {
  EXPECT_THAT(findings("pfpfpfpf"),
              ElementsAre("The tests fail exactly when cuquantum=off (4 of the 8 cells that ran)"));
  EXPECT_THAT(findings("ppffpppp"), ElementsAre(HasSubstr("exactly when arch=sm_89 with toolkit=13 (")));
}

TEST(GuiltyAxis, CellsThatDidNotRunAreNoEvidence) {
  EXPECT_THAT(findings("pfpfbbek"),
              ElementsAre("The tests fail exactly when cuquantum=off (2 of the 4 cells that ran)"));
  EXPECT_THAT(findings("ffffbbbb"), IsEmpty());
}

TEST(GuiltyAxis, SaysWhenTheRunCannotTellTwoKeysApart) {
  EXPECT_THAT(findings("pbbfbbbb"),
              ElementsAre(HasSubstr("toolkit=13, and when cuquantum=off; these cells cannot tell")));
}

TEST(GuiltyAxis, BuildsAndTestsAreJudgedApart) {
  EXPECT_THAT(findings("pfpfcccc"), ElementsAre(HasSubstr("The build fails exactly when arch=sm_120"),
                                                HasSubstr("The tests fail exactly when cuquantum=off")));
}

TEST(GuiltyAxis, SaysNothingWithoutAPattern) {
  for (const auto* letters : {"pppppppp", "ffffffff", "fppfpffp"}) EXPECT_THAT(findings(letters), IsEmpty()) << letters;
}

}  // namespace
}  // namespace archgrid::test
