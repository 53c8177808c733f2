#include "core/base/format.hpp"
#include "core/base/strings.hpp"
#include "process/process.hpp"
#include "tests/support/assertions.hpp"
#include "tests/support/locations.hpp"

namespace archgrid::test {
namespace {

/// Whether the build's check takes a layer whose only file has this one line.
bool is_allowed(const std::string& file, const std::string& line) {
  const TemporaryFolder root;
  write_file(root.path() / file, line + "\n");
  const Strings argv{"cmake",
                     "-DROOT=" + root.path().string(),
                     "-DLAYER=agent",
                     "-DUSES=core;client",
                     "-DPARTS=low;high",
                     "-P",
                     source_folder() / "cmake/check_includes.cmake"};
  return capture_process({.argv = argv}).outcome.succeeded();
}

TEST(Layering, AFileIncludesOnlyWhatIsBelowIt) {
  for (const auto* header : {"agent/high/a.hpp", "agent/low/a.hpp", "core/base/a.hpp", "client/a.hpp"}) {
    EXPECT_TRUE(is_allowed("agent/high/b.cpp", formatted(R"(#include "{}")", header))) << header;
    EXPECT_TRUE(is_allowed("agent/top.cpp", formatted(R"(#include "{}")", header))) << header;
  }
  for (const auto* header : {R"("agent/high/a.hpp")", R"("agent/top.hpp")", R"("server/a.hpp")", R"("../high/a.hpp")",
                             R"("agent/low/../high/a.hpp")", "<agent/high/a.hpp>"})
    EXPECT_FALSE(is_allowed("agent/low/b.hpp", formatted("#include {}", header))) << header;
  EXPECT_FALSE(is_allowed("agent/unlisted/b.cpp", ""));
}

}  // namespace
}  // namespace archgrid::test
