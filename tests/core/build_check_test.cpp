#include "core/binaries/build_check.hpp"
#include "core/cuda/knowledge.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

/// Of a program that holds only PTX, as its fatbin would be read.
Outcome check_ptx(const std::string& ptx_version, const BuildRequest& request) {
  const Module module{.images = {Image{Image::Kind::ptx, Arch{90}, ptx_version}},
                      .toolkits = toolkits_that_write_ptx(ptx_version)};
  return check_build({Binary{"solver", {module}}}, request);
}

TEST(BuildCheck, KnowsTheMakerOfPtxPastTheTables) {
  const BuildRequest future{.toolkit = "23.4.50", .ptx_version = "19.9"};
  EXPECT_EQ(check_ptx("19.9", future).state, CellState::built);
  EXPECT_EQ(check_ptx("19.8", future).cause, Cause::wrong_toolkit);
  EXPECT_EQ(check_ptx("8.7", future).cause, Cause::wrong_toolkit);
  EXPECT_EQ(check_ptx("19.9", {.toolkit = "13.0.88"}).cause, Cause::wrong_toolkit);
}

TEST(BuildCheck, BlamesNothingThatASilentNewerToolkitMayHaveMade) {
  const BuildRequest silent{.toolkit = "23.4.50"};
  EXPECT_EQ(check_ptx("19.9", silent).state, CellState::built);
  EXPECT_EQ(check_ptx(toolkit_releases().back().ptx_version, silent).state, CellState::built);
  EXPECT_EQ(check_ptx("8.7", silent).cause, Cause::wrong_toolkit);
}

TEST(BuildCheck, SaysSoWhereItCannotTellWhetherTheDriverWillDo) {
  const auto on_driver = [](const char* number) {
    return check_ptx("19.9", {.target = LoadTarget{Arch{90}, DriverVersion{number}}});
  };
  EXPECT_EQ(on_driver("580.65.06").cause, Cause::driver_too_old);
  const auto outcome = on_driver("990.1");
  EXPECT_EQ(outcome.state, CellState::built);
  EXPECT_EQ(outcome.evidence.binaries.at(0).verdict, LoadVerdict::unknown);
  EXPECT_EQ(outcome.evidence.binaries.at(0).needed_driver, "");
}

}  // namespace
}  // namespace archgrid::test
