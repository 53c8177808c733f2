#include "process/process.hpp"

#include <csignal>

#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

using Kind = ProcessOutcome::Kind;

Command bash(const std::string& script) { return {.argv = {"bash", "-c", script}}; }

void expect_all_gone(const std::string& pids, std::size_t count) {
  const auto listed = split(pids, "\n");
  EXPECT_EQ(listed.size(), count) << pids;
  for (const auto& pid : listed) EXPECT_FALSE(fs::exists("/proc/" + pid)) << pid;
}

TEST(Process, GivesOutputErrorsAndExitCode) {
  const auto result = capture_process(bash("echo out; echo err >&2; exit 7"));
  EXPECT_EQ(result.output, "out\n");
  EXPECT_EQ(result.errors, "err\n");
  EXPECT_EQ(result.outcome.describe(), "exited with code 7");
}

TEST(Process, KeepsAllOfALargeOutput) {
  EXPECT_EQ(capture_process(bash("head -c 5000000 /dev/zero")).output.size(), 5000000);
}

TEST(Process, TellsSignalsAndFailedStartsApart) {
  EXPECT_EQ(capture_process(bash("kill -SEGV $$")).outcome.code, SIGSEGV);
  EXPECT_EQ(capture_process({.argv = {"no-such-program"}}).outcome.kind, Kind::not_started);
  EXPECT_EQ(capture_process({.argv = {"true"}, .directory = "/no/such/folder"}).outcome.kind, Kind::not_started);
}

TEST(Process, InheritsNoOtherDescriptors) {
  EXPECT_EQ(capture_process(bash("ls /proc/$$/fd; true")).output, "0\n1\n2\n");
}

TEST(Process, EndsDaemonsThatOutliveTheCommand) {
  const auto result = capture_process(bash("(setsid sleep 300 & echo $!); sleep 300 & echo $!"));
  EXPECT_TRUE(result.outcome.succeeded());
  expect_all_gone(result.output, 2);
}

TEST(Process, TimeOutKillsATreeThatIgnoresTerm) {
  auto command = bash("trap '' TERM; setsid sleep 300 & echo $!; echo $$; exec >&- 2>&-; sleep 300");
  command.timeout = std::chrono::seconds(2);
  const auto result = capture_process(command);
  EXPECT_EQ(result.outcome.describe(), "timed out after 2 s");
  expect_all_gone(result.output, 2);
}

TEST(Process, StopCancelsTheWholeTree) {
  std::stop_source stop;
  std::string pids;
  const auto on_output = [&](std::string_view text) {
    pids += text;
    stop.request_stop();
  };
  EXPECT_EQ(run_process(bash("setsid sleep 300 & echo $!; wait"), on_output, stop.get_token()).kind, Kind::cancelled);
  expect_all_gone(pids, 1);
}

}  // namespace
}  // namespace archgrid::test
