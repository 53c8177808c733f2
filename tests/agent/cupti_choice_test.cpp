#include "agent/witness/cupti_choice.hpp"

#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

class CuptiChoice : public ::testing::Test {
 protected:
  Toolkit toolkit(const std::string& version, const Strings& capabilities) const {
    write_file(folder.path() / version, "");
    return {.version = version, .capabilities = capabilities, .cupti = folder.path() / version};
  }

  std::string choice(const Toolkit* own, const std::string& capability, const std::string& driver) const {
    return choose_cupti(own, folder.path() / "bundle", toolkits, Card{.capability = require_arch(capability)}, {driver})
        .filename();
  }

  TemporaryFolder folder;
  std::vector<Toolkit> toolkits{toolkit("12.8.93", {"sm_70", "sm_90"}), toolkit("13.0.88", {"sm_90"})};
};

TEST_F(CuptiChoice, IsTheNewestThatKnowsTheCardAndRunsOnTheDriver) {
  EXPECT_EQ(choice(nullptr, "sm_90", "580.65.06"), "13.0.88");
  EXPECT_EQ(choice(nullptr, "sm_90", "570.26"), "12.8.93");
  EXPECT_EQ(choice(nullptr, "sm_70", "580.65.06"), "12.8.93");
  EXPECT_EQ(choice(nullptr, "sm_120", "580.65.06"), "");
}

TEST_F(CuptiChoice, TheCellsOwnComesFirstAndThenABundles) {
  write_file(folder.path() / "bundle/libcupti.so.12", "");
  EXPECT_EQ(choice(&toolkits.front(), "sm_90", "580.65.06"), "12.8.93");
  fs::remove(toolkits.front().cupti);
  EXPECT_EQ(choice(&toolkits.front(), "sm_90", "580.65.06"), "libcupti.so.12");
}

}  // namespace
}  // namespace archgrid::test
