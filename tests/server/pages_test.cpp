#include "core/base/format.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::StartsWith;

class ServerGridTest : public ServerFixture {
 protected:
  ServerGridTest() { enrol("box"); }

  void run_to(CellState state, const Provenance& provenance = {.ref = "refs/heads/main"}) const {
    auto request = request_for();
    request.provenance = provenance;
    trigger(request);
    finish(claim("box").value(), state);
  }

  void retire_the_card() const { ASSERT_EQ(post("retirements", R"({"name": "GPU-h100"})").status, 204); }
};

using ServerPageTest = ServerGridTest;

TEST_F(ServerGridTest, OnlyCleanTrustedRunsUpdateABranch) {
  run_to(CellState::failed);
  run_to(CellState::passed, {.ref = "refs/heads/main", .dirty = true});
  run_to(CellState::passed, {.ref = "refs/heads/main", .trust = Trust::fork});
  run_to(CellState::passed, {.ref = "refs/heads/main", .trust = Trust::contributed});
  run_to(CellState::passed, {.ref = "refs/heads/main", .pull_request = 7});
  EXPECT_THAT(grid(), ElementsAre("failed"));
  run_to(CellState::passed);
  EXPECT_THAT(grid(), ElementsAre("passed"));
}

TEST_F(ServerGridTest, EachBranchHasItsOwnAndMainIsShownFirst) {
  run_to(CellState::failed);
  run_to(CellState::passed, {.ref = "refs/heads/fix"});
  EXPECT_THAT(grid(), ElementsAre("failed"));
  EXPECT_THAT(grid("?ref=refs%2Fheads%2Ffix"), ElementsAre("passed"));
  EXPECT_THAT(answer_of(get("/api/v1/projects/1/matrix?ref=refs/heads/fox")), StartsWith("404 there are no results"));
  EXPECT_THAT(get("/").body, HasSubstr("/projects/1?ref=refs%2Fheads%2Ffix"));
  EXPECT_THAT(get("/?project=1&ref=refs%2Fheads%2Ffix").body, HasSubstr("1 ran and passed"));
}

TEST_F(ServerGridTest, BuiltAndMissedCellsNeverEraseTheLastRealResult) {
  run_to(CellState::failed);
  post(formatted("runs/{}/cancel", trigger().id));
  EXPECT_THAT(grid(), ElementsAre("failed"));
  run_to(CellState::error);
  EXPECT_THAT(grid(), ElementsAre("failed, then error"));
  retire_the_card();
  run_to(CellState::built);
  EXPECT_THAT(grid(), ElementsAre("failed, then built"));
  EXPECT_THAT(get("/").body, HasSubstr("since then: <a href=\"/cells/4\">built only</a>"));
}

TEST_F(ServerGridTest, APassDoesNotComeBackAfterABrokenBuild) {
  run_to(CellState::passed);
  run_to(CellState::build_failed);
  EXPECT_THAT(grid(), ElementsAre("build-failed"));
  run_to(CellState::error);
  EXPECT_THAT(grid(), ElementsAre("error"));
  retire_the_card();
  run_to(CellState::built);
  EXPECT_THAT(grid(), ElementsAre("built"));
}

TEST_F(ServerGridTest, NeitherASlowRunNorAnOldRerunReplacesANewerResult) {
  trigger();
  const auto slow = claim("box").value();
  run_to(CellState::failed);
  finish(slow, CellState::passed);
  EXPECT_THAT(grid(), ElementsAre("failed"));
  post("runs/1/rerun");
  finish(claim("box").value(), CellState::passed);
  EXPECT_THAT(grid(), ElementsAre("failed"));
  post("runs/2/rerun");
  finish(claim("box").value(), CellState::passed);
  EXPECT_THAT(grid(), ElementsAre("passed"));
}

TEST_F(ServerGridTest, LocalRunsAreMarkedAndShownOnlyUntilThereAreOthers) {
  settings.local_host = "box";
  restart();
  run_to(CellState::passed, {.dirty = true});
  EXPECT_THAT(grid(), ElementsAre("passed"));
  EXPECT_THAT(get("/").body, HasSubstr("From local runs"));

  settings.local_host.clear();
  restart();
  run_to(CellState::failed);
  EXPECT_THAT(grid(), ElementsAre("failed"));
  EXPECT_THAT(get("/").body, Not(HasSubstr("From local runs")));
}

TEST_F(ServerPageTest, AnEmptyServerSaysWhatToDo) {
  EXPECT_THAT(get("/").body, HasSubstr("archgrid trigger builtin:kernels"));
  EXPECT_THAT(get("/static/style.css").body, HasSubstr(".badge"));
}

TEST_F(ServerPageTest, SeveralProjectsAreListedWithTheirState) {
  run_to(CellState::failed);
  trigger(request_for("{arch: [sm_90]}", "mesher"));
  EXPECT_THAT(get("/").body, AllOf(HasSubstr("1 fails"), HasSubstr("mesher"), HasSubstr("/projects/2/check")));
}

TEST_F(ServerPageTest, TellRanFromBuiltFromNotTested) {
  trigger(request_for("{arch: [sm_90, sm_120], toolkit: ['13', '12.8']}"));
  EXPECT_THAT(get("/runs/1").body, HasSubstr("http-equiv=\"refresh\""));
  finish(claim("box").value(), CellState::passed);
  finish(claim("box").value(), CellState::built);

  for (const auto* path : {"/", "/runs/1"}) {
    EXPECT_THAT(get(path).body, AllOf(HasSubstr("ran and passed"), HasSubstr("built only"),
                                      ContainsRegex("not tested</b>\n+<small class=\"detail\">unavailable"),
                                      HasSubstr("1 was only built"), Not(HasSubstr("http-equiv"))));
  }
  EXPECT_THAT(get("/cells/1").body,
              AllOf(HasSubstr("passed, not witnessed"), HasSubstr("GPU-h100"), HasSubstr("Svd.Square")));
  EXPECT_THAT(get("/cells/2").body, AllOf(HasSubstr("not tested"), HasSubstr("archgrid toolkit install 12.8")));
  EXPECT_THAT(get("/cells/3").body, AllOf(HasSubstr("built only"), HasSubstr("no GPU"), Not(HasSubstr("passed"))));
}

TEST_F(ServerPageTest, ARunThatWasOnlyBuiltSaysThatNothingRan) {
  retire_the_card();
  run_to(CellState::built);
  for (const auto* path : {"/", "/runs/1"}) {
    auto page = get(path).body;
    const auto legend = page.find(R"(<section class="ladder")");
    page.erase(legend, page.find("</section>", legend) - legend);
    EXPECT_THAT(page, AllOf(HasSubstr("nothing ran on a GPU"), Not(HasSubstr("passed"))));
  }
}

TEST_F(ServerPageTest, ARunListsItsFailuresFirst) {
  trigger(request_for("{arch: [sm_120, sm_90]}"));
  finish(claim("box").value(), CellState::error);
  finish(claim("box").value(), CellState::failed);
  const auto page = get("/runs/1").body;
  EXPECT_THAT(page.substr(page.find("Cells that need a look")), ContainsRegex(">H100<.*>sm_120<"));
}

TEST_F(ServerPageTest, ACellSaysWhereItRanOnlyOnceItHasEnded) {
  trigger();
  const auto assignment = claim("box").value();
  finish(assignment, CellState::built);
  EXPECT_THAT(get("/cells/1").body, AllOf(HasSubstr("testing"), Not(HasSubstr("Ran on"))));
  report(test_lease(assignment), test_result(CellState::passed));
  EXPECT_THAT(get("/cells/1").body, HasSubstr("Ran on</dt>\n<dd>\n<div>NVIDIA H100"));
}

TEST_F(ServerPageTest, EscapeEverythingThatCameFromOutside) {
  const std::string markup = "<img src=x>\"{{title}}&";
  const Card card{markup, markup, Arch{90}};
  enrol(markup, inventory_with({card}));
  auto request = request_for(formatted("{{arch: [sm_90], mode: ['{}']}}", markup), formatted("'{}'", markup));
  request.provenance.ref = "refs/heads/" + markup;
  trigger(request);
  const auto assignment = claim(markup).value();
  send_log(build_lease(assignment), 0, "\x1b[31mred\x1b[0m \xff</pre>" + markup);
  finish(assignment, CellState::built);
  const Evidence evidence{Arch{90}, markup, markup, markup, markup, {card}};
  const Outcome outcome{CellState::failed, markup, Cause::wrong_result, markup, {markup}, {markup}, evidence};
  ASSERT_EQ(report(test_lease(assignment), {outcome, {{markup, TestStatus::failed, 1, markup}}}), "204");

  for (const auto* path : {"/", "/runs/1", "/cells/1"}) {
    EXPECT_THAT(get(path).body,
                AllOf(HasSubstr("&lt;img src=x&gt;&quot;{{title}}&amp;"), Not(HasSubstr("<img src=x"))));
  }
  EXPECT_THAT(get("/attempts/1").body, HasSubstr("red \uFFFD&lt;/pre&gt;"));
  EXPECT_THAT(get("/runs/%3Cimg%3E").body, AllOf(HasSubstr("&lt;img&gt;"), Not(HasSubstr("<img>"))));
}

TEST_F(ServerPageTest, ACellShowsItsTestsInPages) {
  trigger();
  const auto assignment = claim("box").value();
  finish(assignment, CellState::built);
  auto many = test_result(CellState::passed);
  for (int i = 0; i < 250; ++i) many.tests.push_back({formatted("Case{:03}", i), TestStatus::passed});
  report(test_lease(assignment), many);

  EXPECT_THAT(get("/cells/1").body,
              AllOf(HasSubstr("Case199"), Not(HasSubstr("Case200")), HasSubstr("/cells/1?offset=200")));
  EXPECT_THAT(get("/cells/1?offset=200").body, AllOf(HasSubstr("Case200"), Not(HasSubstr("Next"))));
}

TEST_F(ServerPageTest, UnknownAddressesGetAPage) {
  for (const auto* path : {"/nothing", "/runs/7", "/cells/7", "/?project=7", "/projects/7/check", "/attempts/7",
                           "/cells/7/history", "/runs/7/junit.xml", "/static/..%2Ftemplates%2Frun.html"}) {
    const auto page = get(path);
    EXPECT_EQ(page.status, 404) << path;
    EXPECT_THAT(page.body, HasSubstr("<h1>Not found</h1>")) << path;
  }
}

}  // namespace
}  // namespace archgrid::test
