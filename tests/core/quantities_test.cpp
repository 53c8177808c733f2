#include "core/base/quantities.hpp"

#include <map>

#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

TEST(Duration, IsTheSameInOptionsAndMatrixFiles) {
  const std::map<std::string, int> seconds{{"90s", 90},     {"30m", 1800},       {"30 min", 1800},  {"1h30m", 5400},
                                           {"1h 5s", 3605}, {"2 days", 172'800}, {"1d12h", 129'600}};
  for (const auto& [text, count] : seconds) EXPECT_EQ(as_duration(text), std::chrono::seconds(count)) << text;
  for (const auto* text : {"", "30", "0s", "-1s", "1.5h", "5s1m", "1w", "9999999d"})
    EXPECT_FALSE(as_duration(text)) << text;
}

}  // namespace
}  // namespace archgrid::test
