#include "server/base/github_settings.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid {
namespace {

std::string latest_moment(const std::string& schedule) {
  const TemporaryFolder folder;
  write_file(folder.path() / "list", "- {url: 'https://github.com/lab/x', schedule: '" + schedule + "'}");
  constexpr std::int64_t friday_noon_ms = 1'767'355'200'000;  // 2026-01-02
  return utc_text(
      load_repository_rules(folder.path() / "list").at(0).schedule.value().latest_moment_ms(friday_noon_ms));
}

TEST(GithubSettingsTest, SchedulesFallOnTheirDayAndTime) {
  EXPECT_EQ(latest_moment("2:30"), "2026-01-02 02:30Z");
  EXPECT_EQ(latest_moment("12:01 UTC"), "2026-01-01 12:01Z");
  EXPECT_EQ(latest_moment("Sunday 02:30"), "2025-12-28 02:30Z");
  EXPECT_EQ(latest_moment("fri 12:00"), "2026-01-02 12:00Z");
  EXPECT_EQ(latest_moment("every 8h"), "2026-01-02 08:00Z");
}

TEST(GithubSettingsTest, KnowsTheAddressesOfEachKindOfGithub) {
  const auto addresses = [](const GithubSettings& github) { return github.api_url() + " " + github.issuer(); };
  EXPECT_EQ(addresses({}), "https://api.github.com https://token.actions.githubusercontent.com");
  EXPECT_EQ(addresses({"https://lab.ghe.com"}), "https://api.lab.ghe.com https://token.actions.lab.ghe.com");
  EXPECT_EQ(addresses({"https://git.test"}), "https://git.test/api/v3 https://git.test/_services/token");
  EXPECT_EQ(GithubSettings().name_of_repository("github.com/lab/x"), "lab/x");
  EXPECT_EQ(GithubSettings().name_of_repository("github.com.test/lab/x"), "");
}

}  // namespace
}  // namespace archgrid
