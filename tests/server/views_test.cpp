#include "core/base/json.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

class ServerViewTest : public ServerFixture {
 protected:
  ServerViewTest() { enrol("box"); }

  Json view(const std::string& path) const { return parse_json(get("/api/v1/" + path).body); }

  /// Each state is the result of the next commit.
  void commit_in_turn(const std::vector<CellState>& states, const Provenance& provenance = {.ref = "refs/heads/main"}) {
    for (const auto state : states) {
      auto request = request_for();
      request.source.digest = formatted("{:040}", ++commit_count_);
      request.provenance = provenance;
      trigger(request);
      finish(claim("box").value(), state);
    }
  }

  Strings lines(const std::string& query) const {
    const auto answer = view("attempts/1/lines?" + query);
    Strings found;
    for (const auto& line : answer.at("lines"))
      found.push_back(dump_json(line["number"]) + " " + line["text"].get<std::string>());
    return found;
  }

 private:
  int commit_count_ = 0;
};

TEST_F(ServerViewTest, AHostsErrorNeitherStartsNorEndsARegression) {
  using enum CellState;
  commit_in_turn({failed, passed, error, failed, error, failed, passed});
  const auto regression = view("cells/1/history")["regression"];
  EXPECT_EQ(regression["last_good"]["cell"]["id"], 2);
  EXPECT_EQ(regression["first_bad"]["cell"]["id"], 4);
  EXPECT_EQ(regression["fixed"]["cell"]["id"], 7);
}

TEST_F(ServerViewTest, APullRequestIsHeldAgainstItsBaseAndStaysOutOfItsHistory) {
  commit_in_turn({CellState::passed});
  commit_in_turn({CellState::failed, CellState::failed},
                 {.ref = "refs/pull/7/merge", .base = "main", .pull_request = 7});
  const auto changes = view("runs/3/changes");
  EXPECT_EQ(changes["base"], "refs/heads/main");
  EXPECT_EQ(changes["changes"][0]["kind"], "broken");
  EXPECT_EQ(changes["changes"][0]["before"]["id"], 1);
  EXPECT_EQ(view("cells/1/history")["points"].size(), 1);
}

TEST_F(ServerViewTest, ATagHasItsOwnMatrixAndCanBeCompared) {
  commit_in_turn({CellState::passed}, {.ref = "refs/tags/v1"});
  commit_in_turn({CellState::failed});
  EXPECT_THAT(grid("?ref=v1"), ElementsAre("passed"));
  EXPECT_THAT(get("/").body, HasSubstr(">v1 (tag)</a>"));
  EXPECT_EQ(view("projects/1/compare?from=v1&to=main")["counts"]["broken"], 1);
}

TEST_F(ServerViewTest, ABuildAloneFixesNoFailingTest) {
  commit_in_turn({CellState::failed});
  post("retirements", R"({"name": "GPU-h100"})");
  commit_in_turn({CellState::built});
  EXPECT_EQ(view("runs/2/changes")["changes"][0]["kind"], "changed");
  EXPECT_TRUE(view("cells/1/history")["regression"]["fixed"].is_null());
}

TEST_F(ServerViewTest, ACommitThatFailsAndThenPassesIsFlaky) {
  commit_in_turn({CellState::passed, CellState::failed});
  EXPECT_EQ(view("cells/1/history")["flakiness"]["commits_with_both_results"], 0);
  post("runs/2/rerun");
  finish(claim("box").value(), CellState::passed);
  EXPECT_EQ(view("cells/1/history")["flakiness"]["commits_with_both_results"], 1);
}

TEST_F(ServerViewTest, AHistoryIsAnalysedBeyondItsFirstPage) {
  trigger();
  const auto assignment = claim("box").value();
  ASSERT_EQ(report(build_lease(assignment), result_of(CellState::built)), "204");
  auto tests = test_result(CellState::passed, h100);
  tests.tests.push_back({"Svd.Tall", TestStatus::flaky});
  ASSERT_EQ(report(test_lease(assignment), tests), "204");
  commit_in_turn({CellState::failed, CellState::failed});
  const auto history = view("cells/3/history?limit=1");
  ASSERT_EQ(history["points"].size(), 1);
  EXPECT_EQ(history["points"][0]["digest"], formatted("{:040}", 2));
  EXPECT_EQ(history["regression"]["last_good"]["cell"]["tests"]["flaky"], 1);
  EXPECT_EQ(history["flakiness"]["runs"], 3);
  EXPECT_EQ(history["flakiness"]["passed_on_retry"], 1);
}

TEST_F(ServerViewTest, LinesKeepTheirNumbersWhereverTheChunksEnd) {
  trigger();
  const auto assignment = claim("box").value();
  std::int64_t offset = 0;
  for (const std::string chunk : {"one\r\ntw", "o\n", "10%\r100%\nerr", "or", ": no\nlast"}) {
    send_log(build_lease(assignment), offset, chunk);
    offset += std::ssize(chunk);
  }
  EXPECT_THAT(lines("line=1"), ElementsAre("1 one", "2 two", "3 100%", "4 error: no", "5 last"));
  EXPECT_THAT(lines("line=2&limit=1"), ElementsAre("2 two"));
  EXPECT_THAT(lines("limit=2"), ElementsAre("4 error: no", "5 last"));
  EXPECT_THAT(lines("search=TWO"), ElementsAre("2 two"));
  EXPECT_THAT(lines("search=.*"), IsEmpty());
  EXPECT_EQ(view("attempts/1/lines")["first_error_line"], 4);
}

TEST_F(ServerViewTest, LooseWordsMarkNoFirstError) {
  trigger();
  send_log(build_lease(claim("box").value()), 0, "CUDA support is disabled\nerror: no\n");
  EXPECT_EQ(view("attempts/1/lines")["first_error_line"], 2);
}

TEST_F(ServerViewTest, APageOfNothingIsRefused) {
  EXPECT_THAT(answer_of(get("/api/v1/hosts?limit=0")), HasSubstr("400 limit"));
}

}  // namespace
}  // namespace archgrid::test
