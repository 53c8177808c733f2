#include "server/access/login_limiter.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid {
namespace {

TEST(LoginLimiterTest, HoldsUpOneAddressForAMinute) {
  LoginLimiter limiter;
  const auto now = SteadyClock::now();
  limiter.note_success("known");
  for (int failure = 0; failure < LoginLimiter::max_failures; ++failure) {
    EXPECT_TRUE(limiter.may_try("here", "guess", now));
    limiter.note_failure("here", "guess", now);
  }
  EXPECT_FALSE(limiter.may_try("here", "new", now + std::chrono::seconds(59)));
  EXPECT_TRUE(limiter.may_try("here", "known", now));
  EXPECT_TRUE(limiter.may_try("elsewhere", "new", now));
  EXPECT_TRUE(limiter.may_try("here", "new", now + std::chrono::seconds(60)));
}

}  // namespace
}  // namespace archgrid
