#include "core/model/job.hpp"

#include "core/base/json.hpp"
#include "core/base/overloaded.hpp"

namespace archgrid {
namespace {

/// Protocol 1 has no word for a job's kind. These fields stand beside the assignment's own, and tell it together.
struct JobOnWire {
  std::optional<Arch> gpu;
  std::string build_lease;
  std::string test_lease;
  bool makes_artifact = false;
  std::optional<Artifact> artifact;
};

BOOST_DESCRIBE_STRUCT(JobOnWire, (), (gpu, build_lease, test_lease, makes_artifact, artifact))

/// Only the server and the agent of one process exchange it.
constexpr auto pack_mark = "packs";

}  // namespace

std::optional<std::string> lease_of(const Job& job, Phase phase) {
  using Lease = std::optional<std::string>;
  const bool is_build = phase == Phase::build;
  return std::visit(Overloaded{[&](const WholeJob& whole) { return is_build ? whole.build_lease : whole.test_lease; },
                               [&](const BuildJob& build) { return is_build ? build.lease : Lease(); },
                               [&](const TestJob& test) { return is_build ? Lease() : test.lease; },
                               [&](const PackJob& pack) { return is_build ? pack.lease : Lease(); }},
                    job);
}

std::optional<Arch> gpu_of(const Job& job) {
  if (const auto* whole = std::get_if<WholeJob>(&job)) return whole->gpu;
  if (const auto* test = std::get_if<TestJob>(&job)) return test->gpu;
  return std::nullopt;
}

BOOST_DESCRIBE_STRUCT(Assignment, (),
                      (run_id, cell_id, source, trust, matrix_digest, matrix_text, selection, values, lease_ms,
                       lifted_quarantines, ref, earlier_commits, commit_query, probe, is_retry))

void to_json(Json& json, const Assignment& value) {
  const auto& job = value.job;
  JobOnWire wire{.gpu = gpu_of(job),
                 .build_lease = lease_of(job, Phase::build).value_or(""),
                 .test_lease = lease_of(job, Phase::test).value_or(""),
                 .makes_artifact = std::holds_alternative<BuildJob>(job)};
  if (const auto* test = std::get_if<TestJob>(&job)) wire.artifact = test->artifact;
  write_fields(json, value);
  write_fields(json, wire);
  if (std::holds_alternative<PackJob>(job)) json[pack_mark] = true;
}

void from_json(const Json& json, Assignment& value) {
  JobOnWire wire;
  read_fields(json, value);
  read_fields(json, wire);
  if (wire.artifact) {
    value.job = TestJob{wire.gpu, wire.test_lease, *wire.artifact};
  } else if (wire.makes_artifact) {
    value.job = BuildJob{wire.build_lease};
  } else if (json.contains(pack_mark)) {
    value.job = PackJob{wire.build_lease};
  } else {
    value.job =
        WholeJob{wire.gpu, wire.build_lease, wire.test_lease.empty() ? std::nullopt : std::optional(wire.test_lease)};
  }
}

ARCHGRID_JSON_TEXT(Assignment)

}  // namespace archgrid
