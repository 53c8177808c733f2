#include "agent/inventory/driver_reading.hpp"
#include "agent/inventory/nvidia_device.hpp"
#include "core/model/inventory.hpp"
#include "tests/support/assertions.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/stand_in_driver.hpp"

namespace archgrid::test {
namespace {

using Fault = StandInDriver::Fault;

class DriverInfoTest : public ::testing::Test {
 protected:
  DriverInfoTest() {
    driver.set_cards({"sm_89", "sm_90", "sm_120"}, "575.51.03");
    driver.add_to(environment);
  }

  DriverInfo info() const {
    return decode<DriverReading>(
               capture_process({.argv = {archgrid_binary(), "probe-driver"}, .environment = environment}).output)
        .info;
  }

  Strings capabilities_with(const std::string& visible_devices) {
    environment["CUDA_VISIBLE_DEVICES"] = visible_devices;
    Strings capabilities;
    for (const auto& card : info().cards) capabilities.push_back(name_of(card.capability));
    return capabilities;
  }

  StandInDriver driver;
  Environment environment = inherited_environment();
};

TEST_F(DriverInfoTest, ListsEachCard) {
  const DriverInfo expected{.version = "575.51.03",
                            .cards = {{driver.uuid_of(0), "Stand-in GPU 89", Arch{89}, 81920, "/dev/nvidia0"},
                                      {driver.uuid_of(1), "Stand-in GPU 90", Arch{90}, 81920, "/dev/nvidia1"},
                                      {driver.uuid_of(2), "Stand-in GPU 120", Arch{120}, 81920, "/dev/nvidia2"}}};
  EXPECT_EQ(encode(info()), encode(expected));
  EXPECT_NE(driver.uuid_of(0), StandInDriver().uuid_of(0));
}

TEST_F(DriverInfoTest, ALostCardDoesNotHideTheOthers) {
  driver.set_card_fault(0, Fault::gpu_lost);
  EXPECT_THAT(info().problem, AllOf(HasSubstr("card 0"), HasSubstr("GPU is lost")));
  EXPECT_EQ(info().cards.size(), 2);
  EXPECT_THAT(capabilities_with(driver.uuid_of(0) + "," + driver.uuid_of(2)), ElementsAre("sm_120"));
  EXPECT_THAT(capabilities_with("1"), ElementsAre("sm_90"));
  EXPECT_EQ(info().problem, "") << "a hidden card is someone else's concern";
}

TEST_F(DriverInfoTest, ACardOfAnotherJobIsNotCounted) {
  driver.set_card_fault(0, Fault::no_permission);
  EXPECT_EQ(info().problem, "");
  EXPECT_THAT(capabilities_with("0"), ElementsAre("sm_90"));
}

TEST_F(DriverInfoTest, FollowsCudaVisibleDevices) {
  EXPECT_THAT(capabilities_with("2,0"), ElementsAre("sm_120", "sm_89"));
  EXPECT_THAT(capabilities_with(driver.uuid_of(1).substr(0, 12)), ElementsAre("sm_90"));
  EXPECT_THAT(capabilities_with("1,1"), ElementsAre("sm_90"));
  EXPECT_THAT(capabilities_with("0,7,1"), ElementsAre("sm_89"));
  for (const char* nothing : {"", "-1", "GPU-", "NoDevFiles"}) EXPECT_THAT(capabilities_with(nothing), IsEmpty());
}

TEST_F(DriverInfoTest, ADriverThatDoesNotStartIsAProblem) {
  driver.set_driver_fault(Fault::version_mismatch);
  const DriverInfo expected{.problem = "nvmlInit_v2: Driver/library version mismatch (NVML error 18)",
                            .has_unread_card = true};
  EXPECT_EQ(info(), expected);
}

TEST_F(DriverInfoTest, ADamagedLibraryIsAProblem) {
  if (fs::exists("/usr/local/nvidia/lib64") || fs::exists("/usr/lib/wsl/lib")) GTEST_SKIP() << "a real one would load";
  const TemporaryFolder folder;
  write_file(folder.path() / "libnvidia-ml.so.1", "");
  environment["LD_LIBRARY_PATH"] = folder.path();
  EXPECT_THAT(info().problem, HasSubstr("file too short"));
}

TEST_F(DriverInfoTest, AToolkitStubIsNoDriver) {
  driver.set_driver_fault(Fault::not_loaded);
  EXPECT_THAT(info().problem, HasSubstr("Driver Not Loaded"));

  const TemporaryFolder toolkit;
  fs::create_directory(toolkit.path() / "stubs");
  fs::copy_file(StandInDriver::library(), toolkit.path() / "stubs/libnvidia-ml.so.1");
  environment["LD_LIBRARY_PATH"] = toolkit.path() / "stubs";
  EXPECT_EQ(info().problem,
            has_nvidia_device_file() ? "there is a card, but libnvidia-ml.so.1 is a toolkit's stub" : "");
}

}  // namespace
}  // namespace archgrid::test
