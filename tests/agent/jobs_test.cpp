#include "agent/jobs/jobs.hpp"
#include "agent/folders/disk_budget.hpp"
#include "agent/jobs/host_faults.hpp"
#include "agent/jobs/tool_choice.hpp"
#include "core/base/digest.hpp"
#include "core/base/log.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

/// Keeps the orders that it gets, and ends each phase as it is told.
class RecordingLauncher : public Launcher {
 public:
  Inventory take_inventory() override { return inventory; }
  Inventory get_ready(const std::stop_token& /*stop*/) override { return inventory; }
  LauncherTraits traits() const override { return own_traits; }

  PhaseResult run(const PhaseOrder& order, const PhaseChannel& channel) override {
    orders.push_back(order);
    channel.log(output);
    during_phase(order);
    const auto* build = std::get_if<BuildOrder>(&order.task);
    PhaseResult result{AttemptResult{Outcome{build != nullptr ? end_of_build : CellState::passed, output}}};
    result.record.programs = {"of the build"};
    if (build != nullptr && !build->artifact_file.empty()) result.attempt.artifact.emplace();
    return result;
  }

  Inventory inventory{.driver = DriverInfo{.version = "580.65.06"}, .carried_builds = CarriedBuilds::all};
  LauncherTraits own_traits;
  CellState end_of_build = CellState::built;
  std::string output = "a line\n";
  std::function<void(const PhaseOrder&)> during_phase = [](const PhaseOrder& /*order*/) {};
  std::vector<PhaseOrder> orders;
};

class JobsTest : public ::testing::Test {
 protected:
  JobsTest() { log_only_warnings(); }

  /// Of a snapshot whose one cell asks for an sm_90 card.
  void assign(const Job& job, const std::string& more_keys = "carry: [build]") {
    const auto file = folder.path() / "project/archgrid.yml";
    write_file(file, "matrix: {gpu: [sm_90]}\nbuild: make\ntest: make check\n" + more_keys);
    snapshot.emplace(file, parse_matrix(read_file(file), file), settings.data, settings.work_root);
    assignment = {.cell_id = 7,
                  .job = job,
                  .source = snapshot->source,
                  .matrix_digest = sha256_hex(snapshot->matrix.canonical_text),
                  .values = {{"gpu", "sm_90"}}};
    entry = SpoolEntry::create(folder.path() / random_hex(4), assignment);
  }

  void work() {
    JobContext context{settings, launcher, LocalRun{&*snapshot, pack_folder}};
    Turns::Seat seat(turns, gpu_of(assignment.job));
    do_job(context, *entry, seat, agent_stop.get_token());
  }

  std::shared_ptr<const AttemptResult> result(Phase phase) const { return entry->await_news(phase, -1, {}).result; }
  const BuildOrder& build_order() const { return std::get<BuildOrder>(launcher.orders.at(0).task); }
  const TestOrder& test_order() const { return std::get<TestOrder>(launcher.orders.back().task); }
  std::string folder_name() const { return launcher.orders.at(0).cell.folders.work.filename(); }

  const TemporaryFolder folder;
  AgentSettings settings{.data = folder.path() / "data",
                         .name = "box",
                         .work_root = folder.path() / "work",
                         .cache_folder = folder.path() / "cache"};
  const WholeJob whole{Arch{90}, "build lease", "test lease"};
  RecordingLauncher launcher;
  fs::path pack_folder;
  std::optional<Snapshot> snapshot;
  Assignment assignment;
  std::shared_ptr<SpoolEntry> entry;
  std::stop_source agent_stop;
  Turns turns;
};

TEST_F(JobsTest, AWholeJobBuildsAndTestsInItsProjectsFolder) {
  settings.steps.isolation = true;
  assign(whole);
  work();
  EXPECT_EQ(build_order().destination, Destination::same_machine);
  EXPECT_TRUE(build_order().cache);
  EXPECT_EQ(test_order().built_on, BuiltOn::this_machine);
  EXPECT_THAT(test_order().record.programs, ElementsAre("of the build"));
  EXPECT_EQ(folder_name(), work_folder_name_of_project(assignment));
  EXPECT_EQ(result(Phase::test)->outcome.state, CellState::passed);
  EXPECT_FALSE(fs::exists(launcher.orders.at(0).cell.folders.work));
  EXPECT_FALSE(fs::exists(entry->checkpoint_file()));
}

TEST_F(JobsTest, TestsFollowOnlyAGoodBuildThatHasTheirLease) {
  assign(WholeJob{std::nullopt, "build lease"});
  work();
  launcher.end_of_build = CellState::build_failed;
  assign(whole);
  work();
  EXPECT_EQ(std::ranges::count(launcher.orders, Phase::build, &PhaseOrder::phase), 2);
  EXPECT_EQ(launcher.orders.size(), 2);
}

TEST_F(JobsTest, OnAClusterTheNextAgentGoesOnFromTheCheckpoint) {
  launcher.own_traits = {.tests_where_it_builds = false, .has_cache = false, .outlasts_agent = true};
  launcher.during_phase = [&](const PhaseOrder& order) {
    if (order.phase() == Phase::test) fs::copy(entry->folder(), folder.path() / "left");
  };
  assign(whole);
  work();
  EXPECT_EQ(build_order().destination, Destination::other_node);
  EXPECT_FALSE(build_order().cache);
  EXPECT_EQ(folder_name(), work_folder_name(assignment));

  fs::create_directory(launcher.orders.at(0).cell.folders.work);
  launcher.orders.clear();
  launcher.during_phase = [](const PhaseOrder& /*order*/) {};
  launcher.output = "a line\nanother\n";
  entry = SpoolEntry::recover(folder.path() / "left", {}, true);
  work();
  EXPECT_EQ(launcher.orders.size(), 1);
  EXPECT_EQ(test_order().built_on, BuiltOn::another_machine);
  EXPECT_THAT(test_order().record.programs, ElementsAre("of the build"));
  EXPECT_EQ(entry->read_log(Phase::test, 0), "a line\nanother\n");
}

TEST_F(JobsTest, ABuildJobLeavesItsArtifactInTheSpool) {
  assign(BuildJob{"lease"});
  work();
  EXPECT_EQ(build_order().destination, Destination::other_host);
  EXPECT_EQ(build_order().artifact_file, entry->artifact_file());
  EXPECT_EQ(folder_name(), work_folder_name(assignment));
  EXPECT_TRUE(result(Phase::build)->artifact);
}

TEST_F(JobsTest, APackJobKeepsItsArtifactFromTheServer) {
  pack_folder = folder.path() / "pack";
  assign(PackJob{"lease"}, "");
  work();
  EXPECT_EQ(build_order().destination, Destination::bundle);
  EXPECT_EQ(build_order().artifact_file, pack_folder / "7");
  EXPECT_TRUE(fs::exists(pack_folder / "7.json"));
  EXPECT_FALSE(result(Phase::build)->artifact);
}

TEST_F(JobsTest, RefusesForGoodWhatItsOwnCopyOfTheMatrixDoesNotAskFor) {
  const std::vector<std::pair<Job, Phase>> jobs{
      {WholeJob{Arch{89}, "lease"}, Phase::build},
      {BuildJob{"lease"}, Phase::build},
      {PackJob{"lease"}, Phase::build},
      {TestJob{Arch{90}, "lease", Artifact{.folder = settings.work_root / "archgrid-0123456789abcdef"}}, Phase::test}};
  for (const auto& [job, phase] : jobs) {
    assign(job, "");
    work();
    EXPECT_EQ(result(phase)->outcome.state, CellState::error) << job.index();
    EXPECT_FALSE(result(phase)->may_retry) << job.index();
  }
  EXPECT_THAT(launcher.orders, IsEmpty());
}

TEST_F(JobsTest, LeavesToAnotherTryWhatThisHostLacks) {
  assign(whole, "needs: [mpi]");
  work();
  EXPECT_EQ(result(Phase::build)->outcome.state, CellState::error);
  EXPECT_TRUE(result(Phase::build)->may_retry);
  EXPECT_THAT(launcher.orders, IsEmpty());
}

TEST_F(JobsTest, KeepsSecretsOutOfLogsAndResults) {
  settings.steps.secrets = {{"KEY", "swordfish"}};
  launcher.output = "it is swordfish";
  assign(whole);
  work();
  EXPECT_EQ(entry->read_log(Phase::build, 0), "it is ***");
  EXPECT_EQ(result(Phase::build)->outcome.reason, "it is ***");
}

TEST_F(JobsTest, AFailureWhileTheAgentStopsIsNotTheCodes) {
  launcher.end_of_build = CellState::build_failed;
  launcher.during_phase = [&](const PhaseOrder& /*order*/) { agent_stop.request_stop(); };
  assign(whole);
  work();
  EXPECT_EQ(result(Phase::build)->outcome.state, CellState::error);
}

TEST(HostFaults, AnExcessOfDiskVoidsAnyEndingAndAStopOnlyAFailure) {
  const TemporaryFolder folder;
  const AgentSettings settings{.data = folder.path(), .work_root = folder.path()};
  EXPECT_FALSE(host_fault_behind({CellState::failed}, {}, settings));
  EXPECT_FALSE(host_fault_behind({CellState::passed}, {.was_stopped = true}, settings));
  EXPECT_TRUE(host_fault_behind({CellState::failed}, {.was_stopped = true}, settings).value().may_retry);
  EXPECT_TRUE(host_fault_behind({CellState::passed}, {DiskExcess::with_others}, settings).value().may_retry);
  EXPECT_FALSE(host_fault_behind({CellState::built}, {DiskExcess::alone}, settings).value().may_retry);
}

TEST(ToolChoice, ResolvesNativeAndTakesTheBuildsReleaseForTests) {
  const Inventory inventory{.driver = DriverInfo{.version = "580.65.06"},
                            .toolkits = {{.version = "12.8.93", .capabilities = {"sm_90"}},
                                         {.version = "13.0.88", .capabilities = {"sm_90"}}},
                            .carried_builds = CarriedBuilds::projects};
  const Demand demand{.arch = Target::native(), .has_tests = true};
  const Assignment assignment{.job = WholeJob{Arch{90}}, .source = Source{SourceKind::snapshot}};
  const auto tools = tools_to_build(demand, assignment, inventory, "box");
  EXPECT_EQ(tools.arch, Arch{90});
  EXPECT_EQ(tools.driver.number, "580.65.06");
  EXPECT_EQ(tools.toolkit.value().version, "13.0.88");
  EXPECT_EQ(tools_to_test(demand, assignment, inventory, "box", "12.8.61").toolkit.value().version, "12.8.93");
}

}  // namespace
}  // namespace archgrid::test
