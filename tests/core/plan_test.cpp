#include "core/matrix/plan.hpp"

#include <set>

#include "core/base/format.hpp"
#include "core/display/grid.hpp"
#include "core/matrix/bundled.hpp"
#include "core/model/inventory.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

const std::string four_cells = "matrix: {toolkit: [12.8, 13], arch: [89, 90]}\ntest: make check\n";

Plan plan_of(std::string_view text, const Selection& selection = {}) {
  return make_plan(parse_matrix(text, "m.yml"), selection);
}

PlannedCell cell_of(const std::string& values, const std::string& rest = "") {
  return plan_of("matrix: {include: [{" + values + "}]}\ntest: make check\n" + rest).cells.at(0);
}

Strings labels_of(const Plan& plan) {
  Strings labels;
  for (const auto& cell : plan.cells) labels.push_back(describe(cell.values, plan.keys));
  return labels;
}

TEST(Plan, OneCellIsPlannedAsItIsAmongAllAndOnlyIfItIsSelected) {
  const auto matrix =
      parse_matrix("matrix: {arch: [native, 89], n: [a, b]}\ntest: make\nrequire: [{arch: native}]\n", "m.yml");
  const Selection selection{.only = Strings{"n=b"}, .arch = "sm_90"};
  const auto plan = make_plan(matrix, selection);
  ASSERT_EQ(plan.cells.size(), 2);
  for (const auto& cell : plan.cells)
    EXPECT_EQ(encode(plan_one_cell(matrix, selection, cell.values).value()), encode(cell));
  EXPECT_FALSE(plan_one_cell(matrix, selection, {{"arch", "sm_90"}, {"n", "a"}}));
  EXPECT_FALSE(plan_one_cell(matrix, selection, {{"arch", "native"}, {"n", "b"}}));
}

TEST(Plan, OnlyTakesAnyValueOfAKeyAndAllKeys) {
  EXPECT_THAT(labels_of(plan_of(four_cells, {{"toolkit=13"}})),
              ElementsAre("toolkit=13 arch=sm_89", "toolkit=13 arch=sm_90"));
  EXPECT_THAT(labels_of(plan_of(four_cells, {{"ARCH=9.0", "toolkit=13", "toolkit=12.8"}})),
              ElementsAre("toolkit=12.8 arch=sm_90", "toolkit=13 arch=sm_90"));
}

TEST(Plan, RefusesASelectionThatPicksNothing) {
  const std::vector<std::pair<Selection, std::string>> cases{
      {{{"toolkit"}}, "--only toolkit: expected KEY=VALUE"},
      {{{"tolkit=13"}}, "did you mean 'toolkit'?"},
      {{{"toolkit=12"}}, "no cell has toolkit=12; the matrix has 13, 12.8"},
      {{{"arch=89", "arch=70"}}, "no cell has arch=sm_70"},
      {{{"arch=89", "toolkit=12.8"}}, "no cell has all of arch=89 toolkit=12.8"},
      {{.arch = "sm_90"}, "'arch: native', which no cell has"},
      {{.arch = "hopper"}, "'hopper' is not an architecture"}};
  const auto* text = "matrix: {include: [{arch: 89, toolkit: 13}, {arch: 90, toolkit: 12.8}]}";
  for (const auto& entry : cases) {
    EXPECT_THAT(input_error_of([&] { plan_of(text, entry.first); }), HasSubstr(entry.second));
  }
}

TEST(Plan, ArchStandsInForNativeAndKeepsItsRequirement) {
  const auto plan = plan_of("matrix: {arch: [native, 89], toolkit: [13]}\nrequire: [{arch: native}]", {.arch = "7.0"});
  EXPECT_THAT(labels_of(plan), ElementsAre("arch=sm_70 toolkit=13", "arch=sm_89 toolkit=13"));
  EXPECT_TRUE(plan.cells[0].required);
  EXPECT_TRUE(plan.cells[0].unsupported);
  EXPECT_FALSE(plan.cells[1].required);
}

TEST(Plan, ListsTheChecksOfFilteredOutCells) {
  const auto plan = plan_of(four_cells + "require: [{arch: 89}]\nexpect: [{where: {arch: 90}}]", {{"toolkit=13"}});
  EXPECT_THAT(plan.unchecked, ElementsAre("toolkit=12.8 arch=sm_89: required, but filtered out",
                                          "toolkit=12.8 arch=sm_90: expected to fail, but filtered out"));
  EXPECT_TRUE(plan.cells.at(0).required);
  EXPECT_THAT(plan.cells.at(0).expectations, IsEmpty());
  EXPECT_FALSE(plan.cells.at(1).required);
  EXPECT_EQ(plan.cells.at(1).expectations.size(), 1U);
}

TEST(Plan, SaysWhyCudaRulesACellOut) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"toolkit: 13, arch: 70", "CUDA 13 dropped sm_70; the last toolkit with it is 12.9"},
      {"toolkit: 13, gpu: 70", "CUDA 13 dropped sm_70; the last toolkit with it is 12.9"},
      {"toolkit: 12.4, arch: 120", "CUDA 12.4 does not know sm_120; it needs toolkit 12.8 or newer"},
      {"arch: 90, gpu: 89", "code built for sm_90 cannot run on an sm_89 card"},
      {"arch: 90a, gpu: 120", "code built for sm_90a cannot run on an sm_120 card"},
      {"toolkit: 13, driver: 570", "CUDA 13 needs driver 580 or newer"},
      {"toolkit: 12.8, driver: 525", ""},
      {"toolkit: 12.4, gpu: 120", ""},  // its PTX runs there
      {"toolkit: 12, arch: 70", ""},
      {"toolkit: 14, gpu: 70", ""},
      {"toolkit: 13, arch: native", ""},
      {"arch: 80, gpu: 120", ""},
      {"driver: 470", ""}};
  for (const auto& [values, reason] : cases) EXPECT_EQ(cell_of(values).unsupported.value_or(""), reason) << values;
}

TEST(Plan, TheCardDefaultsToTheOneThatArchNames) {
  EXPECT_EQ(cell_of("arch: 90a").demand.gpus.name(), "sm_90");
  EXPECT_EQ(cell_of("arch: 80, gpu: 90").demand.gpus.name(), "sm_90");
  EXPECT_EQ(cell_of("arch: native").demand.gpus.name(), "any");
  EXPECT_EQ(cell_of("mpi: on").demand.gpus.name(), "any");
}

TEST(Plan, ACellsGpusBeatTheTopLevel) {
  EXPECT_EQ(cell_of("a: 1").demand.gpus.count, 1);
  EXPECT_EQ(cell_of("a: 1", "gpus: 0").demand.gpus.count, 0);
  EXPECT_EQ(cell_of("gpus: 2", "gpus: 0").demand.gpus.count, 2);
}

TEST(Plan, NeedsAddUp) {
  const auto* rules = "needs: [cublas, {where: {mpi: on}, needs: [mpi, nccl]}, {unless: {mpi: on}, needs: openmp}]";
  EXPECT_THAT(cell_of("mpi: on, needs: NCCL", rules).demand.needs, ElementsAre("cublas", "mpi", "nccl"));
  EXPECT_THAT(cell_of("mpi: off", rules).demand.needs, ElementsAre("cublas", "openmp"));
}

TEST(BundledMatrix, SmokeAndForwardCompatNeedOnlyACompiler) {
  for (const auto* name : {"builtin:smoke", "builtin:forward-compat"}) {
    for (const auto& cell : plan_of(bundled_matrix(name)).cells) {
      EXPECT_FALSE(cell.unsupported);
      EXPECT_THAT(cell.demand.needs, IsEmpty());
    }
  }
}

TEST(BundledMatrix, EachKnownFailureHasACauseAndAControl) {
  std::map<std::string, std::set<std::string>> roles;
  for (const auto& cell : plan_of(bundled_matrix("builtin:known-failures")).cells) {
    const bool has_cause = cell.expectations.size() == 1 && cell.expectations[0].cause;
    // A control for a card that few hosts have cannot be required, but its rehearsal can fail.
    const bool is_control = cell.required || (!has_cause && cell.demand.gpus.capability == Arch{120});
    if (has_cause != is_control) roles[cell.values.at("report")].emplace(has_cause ? "mistake" : "control");
  }
  EXPECT_EQ(roles.size(), 6);
  for (const auto& report : roles) EXPECT_THAT(report.second, ElementsAre("control", "mistake"));
}

TEST(BundledMatrix, CuquantumIsNeverTurnedOffByASpelling) {
  const auto with = [](const std::string& axis) { return plan_of("source: builtin:kernels\nmatrix: {" + axis + "}"); };
  EXPECT_THAT(with("cuQuantum: [ON]").cells.at(0).demand.needs, ::testing::Contains("cuquantum"));
  EXPECT_THAT(input_error_of([&] { with("cuquantum: [enabled]"); }),
              HasSubstr("'enabled' is not a value of cuquantum"));
  EXPECT_THAT(input_error_of([&] { with("cu-quantum: [on]"); }), HasSubstr("did you mean 'cuquantum'?"));
}

TEST(BundledMatrix, KernelsHasTwelveCellsThatNeedTheirLibraries) {
  const auto plan = plan_of(bundled_matrix("builtin:kernels"));
  EXPECT_EQ(plan.cells.size(), 12);
  for (const auto& cell : plan.cells) {
    EXPECT_FALSE(cell.unsupported);
    EXPECT_TRUE(cell.demand.tests_on_card());
    EXPECT_THAT(cell.demand.needs, ::testing::IsSupersetOf(math_libraries()));
    EXPECT_EQ(contains(cell.demand.needs, "cuquantum"), cell.values.at("cuquantum") == "on");
  }
  EXPECT_TRUE(bundled_suite("builtin:kernels").files.contains("CMakeLists.txt"));
  EXPECT_THAT(input_error_of([] { bundled_matrix("builtin:kernel"); }), HasSubstr("did you mean 'builtin:kernels'?"));
}

/// The columns, then each row with the indices of its cells.
Strings grid_of(const std::string& axes) {
  const auto matrix = parse_matrix("matrix: " + axes, "m.yml");
  const auto grid = lay_out_grid(matrix.cells, matrix.keys.names());
  Strings lines{join(grid.columns, " ")};
  for (const auto& row : grid.rows) {
    lines.push_back(row.label + ":");
    for (const auto& index : row.cells) lines.back() += index ? formatted(" {}", *index) : " -";
  }
  return lines;
}

TEST(Grid, ShowsEveryCellOnce) {
  EXPECT_THAT(grid_of("{arch: [89, 90], mpi: [on, off], exclude: [{arch: 90, mpi: on}],"
                      " include: [{arch: 89, needs: nccl}]}"),
              ElementsAre("sm_89 sm_90", "mpi=on: 0 -", "mpi=off: 1 2"));
  EXPECT_THAT(grid_of("{gpu: [89, 90]}"), ElementsAre("sm_89 sm_90", "(default): 0 1"));
  EXPECT_THAT(grid_of("{include: [{arch: 89}, {arch: 89}, {lint: on}]}"),
              ElementsAre("sm_89 result", "(default): 0 -", "(default): 1 -", "lint=on: - 2"));
}

TEST(Plan, ACellsOwnRehearseCountsOnlyInVersion2AndOutranksTheCommand) {
  EXPECT_EQ(cell_of("rehearse: maybe", "rehearse: warn").demand.rehearse, RehearseMode::warn);
  const auto plan =
      plan_of("version: 2\nrehearse: warn\nmatrix: {include: [{arch: 89}, {arch: 90, rehearse: no}]}\ntest: make",
              {.rehearse = RehearseMode::on});
  EXPECT_EQ(plan.cells.at(0).demand.rehearse, RehearseMode::on);
  EXPECT_EQ(plan.cells.at(1).demand.rehearse, RehearseMode::off);
}

TEST(Plan, AModelSelectsItsCapability) {
  const auto demand = cell_of("gpu: l40s").demand;
  EXPECT_EQ(demand.gpus, (CardChoice{Arch{89}, 1, "L40S"}));
}

}  // namespace
}  // namespace archgrid::test
