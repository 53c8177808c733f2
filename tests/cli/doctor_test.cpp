#include "agent/toolkits/checkup.hpp"
#include "tests/support/assertions.hpp"
#include "tests/support/host_sandbox.hpp"
#include "tests/support/locations.hpp"

namespace archgrid::test {
namespace {

using Fault = StandInDriver::Fault;

class DoctorTest : public ::testing::Test, protected HostSandbox {
 protected:
  DoctorTest() { environment["ARCHGRID_TOOLKIT_SEARCH"] = "named"; }
};

TEST_F(DoctorTest, ShowsCardsToolkitsAndTools) {
  driver.set_cards({"sm_90"}, "999.1");
  const auto doctor = archgrid({"doctor", "--toolkit-path", real_toolkit().root});
  EXPECT_EQ(doctor.outcome.code, 0);
  EXPECT_THAT(doctor.output, AllOf(HasSubstr("999.1"), HasSubstr("Stand-in GPU 90 (81920 MiB, " + driver.uuid_of(0)),
                                   HasSubstr(real_toolkit().root + " (named)"), HasSubstr("cusolver"),
                                   HasSubstr("gtest/gtest.h"), ::testing::ContainsRegex("cmake \\([34]\\.[0-9]+")));
}

TEST_F(DoctorTest, ABareHostIsNotBrokenAndIsToldWhatToRun) {
  environment["PATH"] = home;
  const auto doctor = archgrid({"doctor"});
  EXPECT_EQ(doctor.outcome.code, 0);
  EXPECT_THAT(doctor.output, AllOf(HasSubstr("can build CUDA code but not run it"), HasSubstr("install ninja-build"),
                                   HasSubstr("missing: host compiler"), HasSubstr("missing: GoogleTest"),
                                   HasSubstr("run: archgrid toolkit install 12.8\n"),
                                   HasSubstr("run: archgrid toolkit install 13\n")));
}

TEST_F(DoctorTest, OnlyWarnsOfACcacheThatCannotBeUsed) {
  EXPECT_THAT(archgrid({"doctor"}).output, AllOf(HasSubstr("/ccache ("), Not(HasSubstr("without ccache"))));

  environment["PATH"] = home;
  EXPECT_THAT(archgrid({"doctor"}).output, AllOf(HasSubstr("warning: without ccache"), HasSubstr("install ccache")));
  for (const char* script : {"echo ccache version 4.5.1", "exit 1"}) {
    write_script(home / "ccache", script);
    const auto doctor = archgrid({"doctor"});
    EXPECT_EQ(doctor.outcome.code, 0);
    EXPECT_THAT(doctor.output, AllOf(HasSubstr("warning: without ccache"), Not(HasSubstr("install ccache"))));
  }
}

TEST_F(DoctorTest, WarnsOfAnOldDriverInJson) {
  driver.set_cards({"sm_80"}, "470.57.02");
  const auto doctor = archgrid({"doctor", "--json", "--toolkit-path", real_toolkit().nvcc});
  EXPECT_EQ(doctor.outcome.code, 0);
  const auto inventory = decode<Inventory>(doctor.output);
  EXPECT_EQ(inventory.driver.cards.at(0).uuid, driver.uuid_of(0));
  EXPECT_EQ(inventory.toolkits.at(0).version, real_toolkit().version);
  EXPECT_THAT(doctor.output, AllOf(HasSubstr(R"("kind": "warning")"), HasSubstr("driver 470.57.02 is too old")));
}

TEST_F(DoctorTest, OutlivesADriverThatCrashesOrHangs) {
  driver.set_driver_fault(Fault::crash);
  const auto crashed = archgrid({"doctor"});
  EXPECT_EQ(crashed.outcome.code, 3);
  EXPECT_THAT(crashed.output, HasSubstr("broken: the query to the NVIDIA driver was killed by signal 9"));

  driver.set_driver_fault(Fault::hang);
  environment["ARCHGRID_DRIVER_TIMEOUT_S"] = "1";
  const auto hung = archgrid({"doctor"});
  EXPECT_EQ(hung.outcome.code, 3);
  EXPECT_THAT(hung.output, HasSubstr("timed out after 1 s"));
}

TEST_F(DoctorTest, ReachesTheDriverAfterItsOwnFileIsGone) {
  driver.set_cards({"sm_90"});
  const auto copy = home / "archgrid";
  fs::copy_file(archgrid_binary(), copy);
  // Toolkits are asked before the driver is.
  write_script(home / "nvcc", "rm -f " + copy.string() + "; exec " + real_toolkit().nvcc + " \"$@\"");
  const auto doctor =
      capture_process({.argv = {copy, "doctor", "--toolkit-path", home / "nvcc"}, .environment = environment});
  EXPECT_FALSE(fs::exists(copy));
  EXPECT_THAT(doctor.output, HasSubstr(driver.uuid_of(0)));
}

TEST_F(DoctorTest, BadInputExitsWithTwo) {
  const auto doctor = archgrid({"doctor", "--toolkit-path", home / "absent"});
  EXPECT_EQ(doctor.outcome.code, 2);
  EXPECT_THAT(doctor.errors, HasSubstr("no CUDA toolkit at"));

  environment["ARCHGRID_DRIVER_TIMEOUT_S"] = "soon";
  EXPECT_EQ(archgrid({"doctor"}).outcome.code, 2);
}

Strings findings_for(const std::string& driver, const std::string& gcc) {
  auto libraries = math_libraries();
  libraries.emplace_back("cuquantum");
  const TemporaryFolder root;
  for (const auto* part : {"lib/stubs/libcuda.so", "include/nvtx3", "include/nvml.h", "include/cuda_profiler_api.h"})
    write_file(root.path() / part, "");
  const std::vector<Toolkit> toolkits{{.version = "12.8.93", .root = root.path(), .libraries = libraries},
                                      {.version = "13.2.51", .root = root.path(), .libraries = libraries}};
  Strings messages;
  for (const auto& finding : check_host({driver}, toolkits, {{"gcc", "/usr/bin/g++", gcc}})) {
    messages.push_back(finding.message);
  }
  return messages;
}

TEST(CheckupTest, ComparesEachToolkitWithTheDriverAndGcc) {
  EXPECT_THAT(findings_for("595.45.04", "14.3.0"), IsEmpty());
  EXPECT_THAT(findings_for("", "15.1.0"), ElementsAre(HasSubstr("GCC 15.1.0 is too new for CUDA 12.8.93")));
  EXPECT_THAT(findings_for("580.65.06", "14.3.0"), ElementsAre(HasSubstr("CUDA 13.2.51 but not its PTX")));
  EXPECT_THAT(findings_for("570.26", "14.3.0"), ElementsAre(HasSubstr("too old to run code from CUDA 13.2.51")));
}

}  // namespace
}  // namespace archgrid::test
