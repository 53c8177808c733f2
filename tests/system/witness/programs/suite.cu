#include <gtest/gtest.h>

__global__ void tick() {}

TEST(Suite, Launches) { tick<<<1, 1>>>(); }

TEST(Suite, StaysOnTheCpu) { EXPECT_EQ(1 + 1, 2); }

TEST(Suite, LaunchesAgain) { tick<<<1, 1>>>(); }

TEST(Suite, PrintsAndThenLaunches) {
  std::puts("starting");
  tick<<<1, 1>>>();
}
