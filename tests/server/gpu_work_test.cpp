#include "core/base/json.hpp"
#include "core/display/run_markdown.hpp"
#include "tests/server/server_fixture.hpp"

namespace archgrid::test {
namespace {

using ::testing::StartsWith;

/// Starts with the one cell of run 1 built, and a report in which it ran one of its two kernels.
class ServerGpuWorkTest : public ServerFixture {
 protected:
  ServerGpuWorkTest() {
    enrol("box");
    trigger();
    held = claim("box").value();
    finish(held, CellState::built);
    pass.outcome.gpu_work = GpuWork{
        .witnessed = true, .launches = 3, .kernels_run = 1, .kernels_built = 2, .cards = {CardWork{h100.uuid, 3}}};
    pass.kernels = {KernelUse{"fill()", "fill", true, 3}, KernelUse{"spare()", "spare", true}};
  }

  std::string answer_to(void (*change)(AttemptResult&)) const {
    auto changed = pass;
    change(changed);
    return report(test_lease(held), changed);
  }

  Assignment held;
  AttemptResult pass = test_result(CellState::passed);
};

TEST_F(ServerGpuWorkTest, RefusesAClaimThatTheEvidenceDoesNotSupport) {
  EXPECT_THAT(answer_to([](auto& each) { each.outcome.gpu_work = GpuWork{.witnessed = true}; }),
              StartsWith("400 outcome.gpu_work.witnessed"));
  EXPECT_THAT(answer_to([](auto& each) { each.outcome.gpu_work.cards[0].uuid = l4.uuid; }),
              StartsWith("400 outcome.gpu_work.cards"));
  EXPECT_THAT(answer_to([](auto& each) { each.outcome.gpu_work.launches = 4; }), HasSubstr("do not add up"));
  EXPECT_THAT(answer_to([](auto& each) { each.outcome.gpu_work.kernels_run = 3; }), HasSubstr("more kernels ran"));
  EXPECT_THAT(answer_to([](auto& each) { each.outcome.gpu_work.copies = -1; }), HasSubstr("out of range"));
  EXPECT_THAT(answer_to([](auto& each) { each.outcome.gpu_work = GpuWork{.is_idle = true}; }),
              StartsWith("400 outcome.state"));
  EXPECT_THAT(answer_to([](auto& each) { each.kernels[1].launches = 1; }), StartsWith("400 kernels: they show more"));
  EXPECT_THAT(answer_to([](auto& each) { each.kernels[1] = KernelUse{"fill()", "fill", true}; }),
              StartsWith("400 kernels: two are named"));
  EXPECT_EQ(cell(1).state(), CellState::testing);
  EXPECT_EQ(report(test_lease(held), pass), "204");
}

TEST_F(ServerGpuWorkTest, AWitnessedPassSaysWhatRan) {
  report(test_lease(held), pass);
  EXPECT_THAT(get("/cells/1").body, AllOf(HasSubstr("ran and passed"), Not(HasSubstr("not witnessed"))));
  EXPECT_THAT(run_markdown(run(1), {.max_bytes = 9999}), HasSubstr("ran 1 of its 2 kernels on this card"));
}

TEST_F(ServerGpuWorkTest, AWitnessedPassFromPtxSaysSo) {
  pass.outcome.evidence.jit = true;
  report(test_lease(held), pass);
  EXPECT_THAT(get("/runs/1").body, HasSubstr("ran through JIT"));
}

TEST_F(ServerGpuWorkTest, APassFromAnOlderAgentIsNotWitnessedWhereverItShows) {
  auto older = parse_json(encode(test_result(CellState::passed)));
  older["outcome"].erase("gpu_work");
  older.erase("kernels");
  EXPECT_EQ(post("leases/" + test_lease(held) + "/report", dump_json(older)).status, 204);
  for (const auto* path : {"/cells/1", "/runs/1", "/projects/1", "/projects/1/grid.md", "/projects/1/check?card=H100"})
    EXPECT_THAT(get(path).body, HasSubstr("not witnessed")) << path;
  EXPECT_THAT(run_markdown(run(1), {.max_bytes = 9999}), HasSubstr("not witnessed"));
}

TEST_F(ServerGpuWorkTest, KernelsNamesStayText) {
  pass.kernels[0].name = pass.kernels[0].family = pass.kernels[1].name = "<img>{{title}}";
  pass.outcome.gpu_work.refusals = {RefusedLaunch{"<img>{{title}}", "<img>", 1, true}};
  report(test_lease(held), pass);
  for (const auto* path : {"/cells/1", "/cells/1/kernels", "/runs/1/kernels"})
    EXPECT_THAT(get(path).body, AllOf(HasSubstr("&lt;img&gt;{{title}}"), Not(HasSubstr("<img>")))) << path;
}

TEST_F(ServerGpuWorkTest, KeepsFiftyThousandKernels) {
  pass.outcome.gpu_work.kernels_built = 50'000;
  while (pass.kernels.size() < 50'000)
    pass.kernels.push_back({formatted("tick<{}>()", pass.kernels.size()), "tick", true});
  EXPECT_EQ(report(test_lease(held), pass), "204");
  EXPECT_EQ(parse_json(get("/api/v1/cells/1/kernels?offset=49999").body)["kernels"][0]["name"], "fill()");
  EXPECT_THAT(get("/runs/1/kernels").body, HasSubstr("ran 1 of the 50000 kernels"));
}

}  // namespace
}  // namespace archgrid::test
