#include "core/model/job.hpp"
#include "core/model/messages.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

Assignment through_json(const Job& job) { return decode<Assignment>(encode(Assignment{.job = job})); }

TEST(Job, KeepsItsKindAndItsLeasesOnTheWire) {
  const std::vector<Job> jobs{WholeJob{Arch{90}, "b", "t"}, WholeJob{std::nullopt, "b"}, BuildJob{"b"},
                              TestJob{Arch{90}, "t", Artifact{.folder = "/var/tmp/a"}}, PackJob{"b"}};
  for (const auto& job : jobs) {
    const auto read = through_json(job).job;
    EXPECT_EQ(read.index(), job.index());
    EXPECT_EQ(gpu_of(read), gpu_of(job));
    for (const auto phase : {Phase::build, Phase::test}) EXPECT_EQ(lease_of(read, phase), lease_of(job, phase));
  }
  EXPECT_EQ(std::get<TestJob>(through_json(jobs[3]).job).artifact.folder, "/var/tmp/a");
}

TEST(RunPurpose, IsBranchOnlyForCleanTrustedCodeOutsidePullRequests) {
  EXPECT_EQ(purpose_of({.ref = "refs/heads/main"}), RunPurpose::branch);
  EXPECT_EQ(purpose_of({.pull_request = 7, .trust = Trust::fork}), RunPurpose::pull_request);
  EXPECT_EQ(purpose_of({.dirty = true}), RunPurpose::probe);
  EXPECT_EQ(purpose_of({.trust = Trust::fork}), RunPurpose::probe);
  EXPECT_EQ(purpose_of({.trust = Trust::contributed}), RunPurpose::contributed);
}

}  // namespace
}  // namespace archgrid::test
