#include <gtest/gtest.h>

#include "core/display/cell_names.hpp"
#include "core/display/failure_groups.hpp"
#include "core/display/source_links.hpp"

namespace archgrid {
namespace {

Cell cell_that_ran_on_h100(Values values) {
  Cell cell;
  cell.values = std::move(values);
  auto& card = cell.outcome.evidence.cards.emplace_back();
  card.name = "NVIDIA H100 80GB HBM3";
  card.capability = Arch{90};
  return cell;
}

TEST(CellNames, HaveTheToolkitTheCardAndWhatDiffers) {
  const Values off{{"report", "castro"}, {"toolkit", "13"}, {"arch", "native"}, {"cuquantum", "off"}};
  auto on = off;
  on["cuquantum"] = "on";
  const CellNames names({off, on}, {"report", "toolkit", "arch", "cuquantum"});
  EXPECT_EQ(names.of(cell_that_ran_on_h100(off)), "CUDA 13 on H100, cuQuantum off");
  EXPECT_EQ(names.of(on), "CUDA 13, cuQuantum on");
}

TEST(CellNames, SayOnOnlyOfACardThatRanTheTests) {
  const CellNames names;
  EXPECT_EQ(names.of(Values{{"toolkit", "13"}, {"arch", "sm_120"}}), "CUDA 13 for sm_120");
  EXPECT_EQ(names.of(cell_that_ran_on_h100({{"arch", "sm_75"}, {"gpu", "sm_90"}})), "H100, built for sm_75");
  EXPECT_EQ(names.of(cell_that_ran_on_h100({{"gpu", "H200"}})), "H100, meant for H200");
  EXPECT_EQ(names.of(Values()), "Default build");
}

TEST(FailureGroups, IgnoreNamesPlacesAndTimesButNotNumbers) {
  const auto failure = [](const std::string& name, const std::string& message) {
    return TestResult{name, TestStatus::failed, 0, message};
  };
  const std::vector tests{
      failure("Flux.A", "flux.cu:10: Flux.A got 1.5 (3 ms)"), failure("Flux.B", "flux.cu:10: Flux.B got 2.5 (3 ms)"),
      TestResult{"Flux.C", TestStatus::passed}, failure("Mesh.D", "mesh.cu:77: Mesh.D got 1.5 (41 ms)")};
  const std::vector<FailureGroup> groups{{&tests.at(0), &tests.at(3)}, {&tests.at(1)}};
  EXPECT_EQ(group_failures(tests), groups);
}

const std::string in_work_folder = "/var/tmp/archgrid-1000/archgrid-0123456789abcdef/source/";

std::string link_in(const std::string& text, const std::string& repository) {
  std::string urls;
  for (const auto& piece : with_source_links(text, Source{SourceKind::commit, repository, "abc"})) urls += piece.url;
  return urls;
}

TEST(SourceLinks, ShortenOnlyPathsInAWorkFolder) {
  EXPECT_EQ(from_source_root("nvcc -I" + in_work_folder + "include /usr/include/a.h"),
            "nvcc -Iinclude /usr/include/a.h");
}

TEST(SourceLinks, LeadToTheLineOnEachForge) {
  EXPECT_EQ(link_in(in_work_folder + "src/a.cu(7): error", "git@github.com:lab/solver.git"),
            "https://github.com/lab/solver/blob/abc/src/a.cu#L7");
  EXPECT_EQ(link_in("File \"" + in_work_folder + "a#b.py\", line 3", "https://gitlab.example.org/lab/solver"),
            "https://gitlab.example.org/lab/solver/-/blob/abc/a%23b.py#L3");
  EXPECT_EQ(link_in(in_work_folder + "build/../a.cpp:2:5: error", "https://codeberg.org/lab/solver"),
            "https://codeberg.org/lab/solver/src/commit/abc/a.cpp#L2");
}

TEST(SourceLinks, LeadNowhereForWhatNoForgeHas) {
  EXPECT_EQ(link_in(in_work_folder + "build/_deps/gtest.cc:9:", "https://github.com/lab/solver"), "");
  EXPECT_EQ(link_in(in_work_folder + "a.cu:9:", "file:///srv/solver"), "");
}

}  // namespace
}  // namespace archgrid
