#include "agent/steps/tool_environment.hpp"

#include <gtest/gtest.h>

namespace archgrid::test {
namespace {

TEST(HostCompiler, AnNvccThatIgnoresItsVariableGetsAFlag) {
  const auto flags_for = [](const char* toolkit) {
    Environment environment{{"NVCC_CCBIN", "g++-12"}, {"NVCC_PREPEND_FLAGS", "-lineinfo"}};
    pass_on_host_compiler(environment, {.version = toolkit});
    return environment.at("NVCC_PREPEND_FLAGS");
  };
  EXPECT_EQ(flags_for("12.4.131"), "-ccbin=g++-12 -lineinfo");
  EXPECT_EQ(flags_for("12.8.93"), "-lineinfo");
}

}  // namespace
}  // namespace archgrid::test
