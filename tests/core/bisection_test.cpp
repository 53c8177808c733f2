#include <random>
#include <set>
#include "core/bisection/probe_result.hpp"
#include "core/bisection/search.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

using Oracle = std::function<ProbeResult(const std::string& commit)>;

/// Commits are named by their numbers from 1, and the good one is "0".
CommitRange line_of_commits(int count) {
  std::vector<Commit> commits;
  for (int number = 1; number <= count; ++number)
    commits.push_back({std::to_string(number), Strings{std::to_string(number - 1)}});
  return CommitRange(commits);
}

/// Side branches start anywhere, and the last commit merges all that are open.
CommitRange tangle_of_commits(int count, std::mt19937& random) {
  std::vector<Commit> commits;
  std::set<std::string> tips;
  for (int number = 1; number <= count; ++number) {
    std::set<std::string> parents{std::to_string(random() % 3 == 0 ? random() % number : number - 1)};
    if (random() % 4 == 0 && !tips.empty()) parents.insert(*tips.begin());
    if (number == count) parents.insert(tips.begin(), tips.end());
    for (const auto& parent : parents) tips.erase(parent);
    commits.push_back({*tips.insert(std::to_string(number)).first, Strings(parents.begin(), parents.end())});
  }
  return CommitRange(commits);
}

Oracle broken_by(const CommitRange& range, const std::string& culprit) {
  return [bad = range.ids_of(range.descendants(culprit))](const std::string& commit) {
    return contains(bad, commit) ? ProbeResult::bad : ProbeResult::good;
  };
}

struct Finding {
  BisectionAnswer answer;
  std::size_t probes = 0;
};

Finding bisect(const CommitRange& range, const Oracle& oracle) {
  Search search{.good = "0", .bad = range[range.size() - 1].id, .range = range};
  while (true) {
    const auto step = next_step(search);
    if (const auto* answer = std::get_if<BisectionAnswer>(&step)) return {*answer, search.probes.size()};
    const auto& commit = std::get<ProbeCommit>(step).commit;
    search.probes.push_back({commit, oracle(commit)});
  }
}

TEST(Bisection, FindsEachCommitOfALineInTheLogarithmAndFiveProbes) {
  for (const unsigned count : {1, 2, 3, 14, 100}) {
    const auto range = line_of_commits(static_cast<int>(count));
    for (unsigned culprit = 1; culprit <= count; ++culprit) {
      const auto [answer, probes] = bisect(range, broken_by(range, std::to_string(culprit)));
      EXPECT_EQ(answer.outcome, BisectionOutcome::found);
      EXPECT_EQ(answer.candidates, Strings{std::to_string(culprit)});
      EXPECT_LE(probes, std::bit_width(count - 1) + 5U);
    }
  }
}

TEST(Bisection, NeverRulesOutTheCulpritAmongMergesAndCommitsThatDoNotBuild) {
  int found_count = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    const auto range = tangle_of_commits(40, random);
    const auto culprit = std::to_string(1 + (random() % 40));
    const auto truth = broken_by(range, culprit);
    std::set<std::string> unbuilt;
    while (unbuilt.size() < seed % 3 * 6) unbuilt.insert(std::to_string(1 + (random() % 39)));
    const auto answer = bisect(range, [&](const std::string& id) {
                          return unbuilt.contains(id) ? ProbeResult::unclear : truth(id);
                        }).answer;
    EXPECT_TRUE(contains(answer.candidates, culprit)) << seed;
    EXPECT_TRUE(answer.outcome == BisectionOutcome::found || !unbuilt.empty()) << seed;
    found_count += answer.outcome == BisectionOutcome::found ? 1 : 0;
  }
  EXPECT_GT(found_count, 200);
}

TEST(Bisection, NoSingleFalseResultGivesAWrongCommit) {
  const auto range = line_of_commits(14);
  for (int culprit = 1; culprit <= 14; ++culprit) {
    for (int false_probe = 0; false_probe < 8; ++false_probe) {
      const auto truth = broken_by(range, std::to_string(culprit));
      int number = 0;
      const auto answer = bisect(range, [&](const std::string& id) {
                            const bool is_bad = (truth(id) == ProbeResult::bad) != (number++ == false_probe);
                            return is_bad ? ProbeResult::bad : ProbeResult::good;
                          }).answer;
      EXPECT_TRUE(contains(answer.candidates, std::to_string(culprit))) << culprit << " " << false_probe;
    }
  }
}

TEST(Bisection, ATestThatFailsByChanceRarelyGetsACommitBlamed) {
  const auto range = line_of_commits(14);
  for (const unsigned percent : {10, 30, 50, 70, 90}) {
    int blamed = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) {
      std::mt19937 random(seed);
      const auto answer = bisect(range, [&](const std::string& /*id*/) {
                            return random() % 100 < percent ? ProbeResult::bad : ProbeResult::good;
                          }).answer;
      blamed += answer.outcome == BisectionOutcome::found ? 1 : 0;
    }
    EXPECT_LE(blamed, 40) << percent;
  }
}

TEST(Bisection, ABugThatShowsOnlySometimesRarelyGetsAnotherCommitBlamed) {
  const auto range = line_of_commits(14);
  for (const unsigned percent : {10, 30, 50, 70, 90}) {
    int blamed = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) {
      std::mt19937 random(seed);
      const auto culprit = std::to_string(1 + (seed % 14));
      const auto truth = broken_by(range, culprit);
      const auto answer = bisect(range, [&](const std::string& id) {
                            return random() % 100 < percent ? truth(id) : ProbeResult::good;
                          }).answer;
      blamed += contains(answer.candidates, culprit) ? 0 : 1;
    }
    EXPECT_LE(blamed, 40) << percent;
  }
}

TEST(Bisection, ASideBranchThatStartedFromAnOldFailureIsNotBlamed) {
  std::vector<Commit> commits;
  for (const auto& [id, parent] : {std::pair{"s1", "old"}, {"s2", "s1"}, {"s3", "s2"}, {"s4", "s3"}})
    commits.push_back({id, Strings{parent}});
  commits.push_back({"merge", Strings{"0", "s4"}});
  commits.push_back({"culprit", Strings{"merge"}});
  const auto oracle = [](const std::string& id) {
    return id == "0" || id == "merge" ? ProbeResult::good : ProbeResult::bad;
  };
  EXPECT_EQ(bisect(CommitRange(commits), oracle).answer.candidates, Strings{"culprit"});
  commits.resize(4);
  EXPECT_EQ(bisect(CommitRange(commits), oracle).answer.outcome, BisectionOutcome::inconclusive);
}

TEST(Bisection, HostsThatCannotRunItEndItSoon) {
  const auto [answer, probes] =
      bisect(line_of_commits(100), [](const std::string& /*id*/) { return ProbeResult::missed; });
  EXPECT_EQ(answer.outcome, BisectionOutcome::inconclusive);
  EXPECT_EQ(probes, 4U);
}

TEST(Bisection, ARehearsalCountsAsItsTestsWouldAndABuildAloneSaysNothing) {
  const auto rehearsed = [](RehearsalOutcome outcome) {
    return Cell{.outcome = Outcome{.state = CellState::built, .rehearsal = Rehearsal{.outcome = outcome}}};
  };
  const SoughtFailure sought{rehearsed(RehearsalOutcome::failed)};
  EXPECT_EQ(judge_probe(sought, sought.cell, {}), ProbeResult::bad);
  EXPECT_EQ(judge_probe(sought, rehearsed(RehearsalOutcome::passed), {}), ProbeResult::good);
  EXPECT_EQ(judge_probe(sought, rehearsed(RehearsalOutcome::inconclusive), {}), ProbeResult::unclear);
}

TEST(Bisection, CommitsBetweenTwoAreCountedOnlyIfAllAreKnown) {
  const ParentsOf parents{{"m", Strings{"b", "s"}}, {"b", Strings{"a"}}, {"s", Strings{"a"}}};
  EXPECT_EQ(commits_between(parents, "b", "m"), (Strings{"m", "s"}));
  EXPECT_EQ(commits_between(parents, "z", "m"), std::nullopt);
}

}  // namespace

}  // namespace archgrid::test
