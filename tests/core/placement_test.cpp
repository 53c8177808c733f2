#include "core/placement/placement.hpp"

#include "core/base/format.hpp"
#include "core/placement/fit.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

using Kind = Placement::Kind;
using ::testing::Pair;

const Source repository{SourceKind::commit, "https://example.org/lab/solver"};

Toolkit toolkit_of(const std::string& version) {
  return {.version = version, .capabilities = {"sm_80", "sm_89", "sm_90", "sm_100"}, .libraries = {"cublas"}};
}

Host host_of(std::int64_t id, const Strings& capabilities = {}) {
  Host host{.id = id, .name = formatted("host{}", id), .online = true};
  host.inventory = {.toolkits = {toolkit_of("13.0.88")}, .allowed_repositories = {"example.org/lab/*"}};
  for (const auto& capability : capabilities) {
    host.cards.push_back({Card{formatted("GPU-{}", host.cards.size()), "card", capability}});
    host.inventory.driver.version = "580.65.06";
  }
  return host;
}

Demand on_sm_90() { return {.arch = "sm_90", .gpu = "sm_90", .toolkit = "13", .has_tests = true}; }

/// Beside a host that could build the cell, so that a slide to `built` would show.
Placement place_beside_builder(const Demand& demand, const Host& host) {
  return place(demand, {repository}, {host, host_of(9)});
}

void expect_no_taker(const Placement& placement, Kind kind, const std::string& reason) {
  EXPECT_EQ(placement.kind, kind) << reason;
  EXPECT_THAT(placement.reason, HasSubstr(reason));
  EXPECT_THAT(placement.takers, IsEmpty()) << reason;
}

TEST(Placement, WaitsWhileNoAgentHasRegistered) {
  expect_no_taker(place(on_sm_90(), {repository}, {}), Kind::no_agents, "none has registered");
}

TEST(Placement, GoesOnlyToHostsWithTheCard) {
  const auto placement = place(on_sm_90(), {repository}, {host_of(1), host_of(2, {"sm_89", "sm_90"})});
  EXPECT_EQ(placement.kind, Kind::ready);
  EXPECT_THAT(placement.takers, ElementsAre(Pair(2, "sm_90")));
}

TEST(Placement, OnlyBuildsWhereNoHostHasTheCard) {
  EXPECT_THAT(place_beside_builder(on_sm_90(), host_of(1, {"sm_100"})).takers, ElementsAre(Pair(1, ""), Pair(9, "")));
}

TEST(Placement, ACardThatIsAwayBlocksTheCell) {
  for (const auto state : {CardState::missing, CardState::paused, CardState::quarantined}) {
    auto host = host_of(1, {"sm_90"});
    host.cards[0].state = state;
    for (const auto& demand : {on_sm_90(), Demand{.arch = "native", .gpu = "any", .has_tests = true}}) {
      expect_no_taker(place_beside_builder(demand, host), Kind::blocked, "of host host1 is " + name_of(state));
    }
    EXPECT_THAT(place(on_sm_90(), {repository}, {host, host_of(2, {"sm_90"})}).takers, ElementsAre(Pair(2, "sm_90")));
  }
}

TEST(Placement, AnOfflineHostBlocksTheCell) {
  auto host = host_of(1, {"sm_90"});
  host.online = false;
  expect_no_taker(place_beside_builder(on_sm_90(), host), Kind::blocked, "host1 is offline");
}

TEST(Placement, ABrokenDriverBlocksACellThatNamesADriver) {
  auto host = host_of(1, {"sm_90"});
  host.cards[0].state = CardState::missing;
  host.inventory.driver = {.problem = "NVML does not start"};
  auto demand = on_sm_90();
  demand.driver = "580";
  expect_no_taker(place_beside_builder(demand, host), Kind::blocked, "is missing: NVML does not start");
}

TEST(Placement, IsUnavailableWhereTheCardsHostLacksSomething) {
  const std::vector<std::pair<void (*)(Demand&, Inventory&), std::string>> cases{
      {[](Demand&, Inventory& host) { host.toolkits = {toolkit_of("12.8.93")}; },
       "host1 has no CUDA toolkit 13; get it with: archgrid toolkit install 13"},
      {[](Demand&, Inventory& host) { host.toolkits[0].capabilities = {"sm_80"}; }, "cannot target sm_90"},
      {[](Demand&, Inventory& host) { host.driver.version = "570.26"; }, "CUDA 13.0.88 needs 580 or newer"},
      {[](Demand&, Inventory& host) { host.allowed_repositories = {}; }, "--allow-repo example.org/lab/solver"},
      {[](Demand& demand, Inventory&) { demand.driver = "590"; }, "has driver 580.65.06, not 590"},
      {[](Demand& demand, Inventory&) { demand.needs = {"cusolver"}; }, "get it with: archgrid toolkit install 13"},
      {[](Demand& demand, Inventory&) { demand.needs = {"cuquantum"}; },
       "archgrid toolkit install 13 --with cuquantum"},
      {[](Demand& demand, Inventory&) { demand.needs = {"mpi"}; }, "--label mpi"},
      {[](Demand& demand, Inventory&) { demand.gpus = 2; }, "has 1 card of sm_90, and the cell needs 2"}};
  for (const auto& [change, reason] : cases) {
    auto demand = on_sm_90();
    auto host = host_of(1, {"sm_90"});
    change(demand, host.inventory);
    expect_no_taker(place_beside_builder(demand, host), Kind::unavailable, reason);
  }
}

TEST(Placement, SeveralCardsMustAllBeReady) {
  auto demand = on_sm_90();
  demand.gpus = 2;
  auto host = host_of(1, {"sm_90", "sm_90"});
  EXPECT_THAT(place_beside_builder(demand, host).takers, ElementsAre(Pair(1, "sm_90")));
  host.cards[1].state = CardState::missing;
  expect_no_taker(place_beside_builder(demand, host), Kind::blocked, "GPU-1");
}

TEST(Placement, NativeIsTheCardOfTheHost) {
  const Demand demand{.arch = "native", .gpu = "any", .toolkit = "13", .has_tests = true};
  EXPECT_THAT(place_beside_builder(demand, host_of(1, {"sm_89"})).takers, ElementsAre(Pair(1, "sm_89")));
  EXPECT_EQ(fit_to_host(demand, {repository}, host_of(1, {"sm_89"}).inventory, "sm_89").arch, "sm_89");
  expect_no_taker(place_beside_builder(demand, host_of(1)), Kind::unavailable, "--arch");
  expect_no_taker(place_beside_builder(demand, host_of(1, {"sm_70"})), Kind::unavailable, "CUDA 13 dropped sm_70");
}

TEST(Placement, AnyCardMustBeAbleToLoadTheCode) {
  const Demand demand{.arch = "sm_89", .gpu = "any", .has_tests = true};
  EXPECT_THAT(place(demand, {repository}, {host_of(1, {"sm_80"}), host_of(2, {"sm_90"})}).takers,
              ElementsAre(Pair(2, "sm_90")));
}

TEST(Placement, ACellThatUsesNoCardIgnoresAMissingOne) {
  auto host = host_of(1, {"sm_90"});
  host.cards[0].state = CardState::missing;
  for (const auto& demand : {Demand{.arch = "sm_90", .gpu = "sm_90", .gpus = 0, .has_tests = true},
                             Demand{.arch = "sm_90", .gpu = "sm_90", .has_tests = false}}) {
    EXPECT_THAT(place(demand, {repository}, {host}).takers, ElementsAre(Pair(1, "")));
  }
}

TEST(Fit, TakesTheNewestToolkitWithThePrefix) {
  auto inventory = host_of(1).inventory;
  inventory.toolkits = {toolkit_of("12.1.66"), toolkit_of("12.10.1"), toolkit_of("13.0.88"), toolkit_of("12.9.41")};
  for (const auto& [prefix, version] : {std::pair{"12", "12.10.1"}, {"12.1", "12.1.66"}, {"", "13.0.88"}}) {
    const auto fit = fit_to_host({.arch = "sm_90", .toolkit = prefix}, {repository}, inventory, "");
    ASSERT_NE(fit.toolkit, nullptr) << prefix;
    EXPECT_EQ(fit.toolkit->version, version);
  }
}

TEST(Fit, NeedsNoToolkitWithoutArchOrToolkit) {
  auto inventory = host_of(1).inventory;
  inventory.toolkits.clear();
  inventory.labels = {"MPI"};
  const auto fit = fit_to_host({.needs = {"mpi"}}, {repository}, inventory, "");
  EXPECT_EQ(fit.lack, "");
  EXPECT_EQ(fit.toolkit, nullptr);
  EXPECT_THAT(fit_to_host({.needs = {"nccl"}}, {repository}, inventory, "").lack, HasSubstr("--label nccl"));
}

TEST(Fit, ABundledSuiteMustBeTheSameEdition) {
  const Inventory inventory{.suites = {{"builtin:kernels", "abc"}}};
  EXPECT_EQ(fit_to_host({}, {Source{SourceKind::bundled, "builtin:kernels", "abc"}}, inventory, "").lack, "");
  EXPECT_THAT(fit_to_host({}, {Source{SourceKind::bundled, "builtin:kernels", "def"}}, inventory, "").lack,
              HasSubstr("another edition"));
}

}  // namespace
}  // namespace archgrid::test
