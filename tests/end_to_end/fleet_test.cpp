#include <csignal>

#include "client/http_client.hpp"
#include "tests/support/background_archgrid.hpp"
#include "tests/support/project_fixture.hpp"

namespace archgrid::test {
namespace {

/// Server, agent and `trigger` as three processes.
class FleetTest : public ProjectFixture {
 protected:
  FleetTest() {
    write_file(home / "agent-token", new_token("agent"));
    environment["ARCHGRID_TOKEN"] = new_token("trigger");
    start_server("127.0.0.1:0");
  }

  std::string new_token(const std::string& role) const {
    return archgrid({"token", "create", "--data", home / "server", "--role", role}).output;
  }

  void start_server(const std::string& address) {
    server.emplace(*this,
                   Strings{"server", "--data", home / "server", "--listen", address, "--card-wait-seconds", "1"});
    url = server->await_message(R"(listening on (\S+)\n)");
  }

  void restart_server() {
    server->send_signal(SIGKILL);
    server->finish();
    start_server(url.substr(url.rfind('/') + 1));
  }

  void start_agent(const std::string& allowed) {
    agent.emplace(*this,
                  Strings{"agent", "--server", url, "--token-file", home / "agent-token", "--data", home / "agent",
                          "--name", "box", "--work-root", work_root, "--allow-repo", allowed, "--pass-env", "NOTES"});
  }
  void start_agent() { start_agent("file://" + project.string()); }

  void commit_matrix(const std::string& text) const {
    write_file(matrix_file, text);
    commit_all();
  }

  Strings trigger_arguments() const { return {"trigger", matrix_file, "--server", url, "--json"}; }
  FinishedRun trigger() const { return FinishedRun(archgrid(trigger_arguments())); }
  std::string get(const std::string& path) const { return HttpClient().send({.url = url + path}).body; }

  std::string url;
  std::optional<BackgroundArchgrid> server;
  std::optional<BackgroundArchgrid> agent;
};

TEST_F(FleetTest, ARunIsWholeAfterTheServerRestarts) {
  commit_matrix("{matrix: {gpu: [sm_90, sm_120]}, test: echo from the log}");
  start_agent();
  const auto result = trigger();
  EXPECT_THAT(result.states(), ElementsAre("passed", "built"));
  EXPECT_EQ(result.provenance.ref, "refs/heads/main");
  restart_server();
  EXPECT_EQ(trim(get("/api/v1/runs/1")), encode(result));
  EXPECT_THAT(get("/attempts/2"), HasSubstr("from the log"));
  EXPECT_EQ(FinishedRun(archgrid({"rerun", "1", "--server", url, "--json"})).states(), result.states());
}

TEST_F(FleetTest, ARunningCellOutlivesARestartAndRunsOnce) {
  commit_matrix(R"(test: echo ran >> "$NOTES/runs"; until [ -e "$NOTES/go" ]; do sleep 0.05; done)");
  start_agent();
  BackgroundArchgrid waiting(*this, trigger_arguments());
  ASSERT_TRUE(eventually([&] { return fs::exists(notes / "runs"); }));
  restart_server();
  write_file(notes / "go", "");
  EXPECT_THAT(FinishedRun(waiting.finish()).states(), ElementsAre("passed"));
  EXPECT_EQ(read_file(notes / "runs"), "ran\n");
}

TEST_F(FleetTest, ACommitComesWithItsSubmodulesAndWithoutLocalChanges) {
  shell("git init -q ../part; cd ../part; echo inner > file; git add file; git commit -qm part");
  shell("git init -q; git submodule -q add ../part; echo committed > outer");
  commit_matrix("test: grep inner part/file; grep committed outer");
  shell("echo edited > outer");
  start_agent();
  EXPECT_THAT(trigger().states(), ElementsAre("passed"));
}

TEST_F(FleetTest, ARepositoryThatIsNotAllowedNeverRuns) {
  commit_matrix(R"(build: touch "$NOTES/ran")");
  start_agent("github.com/my-lab/*");
  const auto result = trigger();
  EXPECT_THAT(result.states(), ElementsAre("unavailable"));
  EXPECT_THAT(result.cells[0].outcome.reason, HasSubstr("--allow-repo"));
  EXPECT_FALSE(fs::exists(notes / "ran"));
}

TEST_F(FleetTest, StepsThatAreNotInTheCommitNeverRun) {
  commit_matrix("build: 'true'");
  start_agent();
  write_file(matrix_file, R"(build: touch "$NOTES/ran")");
  EXPECT_EQ(archgrid(trigger_arguments()).outcome.code, 2);

  fs::copy_file(matrix_file, home / "archgrid.yml");
  const FinishedRun result(archgrid({"trigger", home / "archgrid.yml", "--server", url, "--json", "--repo", project,
                                     "--commit", shell("git rev-parse HEAD")}));
  EXPECT_THAT(result.states(), ElementsAre("error"));
  EXPECT_THAT(result.cells[0].outcome.reason, HasSubstr("not the one in the commit"));
  EXPECT_FALSE(fs::exists(notes / "ran"));
}

TEST_F(FleetTest, CancelKillsTheStep) {
  commit_matrix(R"(build: setsid sleep 600 & echo $! > "$NOTES/new"; mv "$NOTES"/{new,pid}; wait)");
  start_agent();
  BackgroundArchgrid waiting(*this, trigger_arguments());
  ASSERT_TRUE(eventually([&] { return fs::exists(notes / "pid"); }));
  EXPECT_EQ(archgrid({"cancel", "1", "--server", url}).outcome.code, 0);
  EXPECT_THAT(FinishedRun(waiting.finish()).states(), ElementsAre("cancelled"));
  EXPECT_TRUE(eventually([&] { return !is_running(notes / "pid"); }));
}

TEST_F(FleetTest, AVanishedCardEndsItsCellInError) {
  commit_matrix("{matrix: {gpu: [sm_90]}, test: 'true'}");
  start_agent();
  EXPECT_THAT(trigger().states(), ElementsAre("passed"));
  driver.set_cards({});
  EXPECT_THAT(trigger().states(), ElementsAre("error"));
  EXPECT_THAT(trigger().states(), ElementsAre("error"));
}

TEST_F(FleetTest, AWrongTokenStartsNothing) {
  commit_matrix("build: 'true'");
  environment["ARCHGRID_TOKEN"] = "wrong";
  const auto refused = archgrid(trigger_arguments());
  EXPECT_EQ(refused.outcome.code, 2);
  EXPECT_THAT(refused.errors, HasSubstr("token"));
  EXPECT_EQ(HttpClient().send({.url = url + "/api/v1/runs/1"}).status, 404);
}

}  // namespace

}  // namespace archgrid::test
