#include "server/routes/router.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

TEST(Routes, EachThatNamesPartOfAProjectSaysSo) {
  const std::map<std::string, Exposes> by_noun{{"projects", Exposes::project},
                                               {"runs", Exposes::run},
                                               {"cells", Exposes::cell},
                                               {"attempts", Exposes::attempt},
                                               {"tokens", Exposes::no_project}};
  for (const auto& route : routes()) {
    const auto segments = split(route.path, "/");
    const auto id = std::ranges::find(segments, "{id}");
    if (id == segments.end()) {
      EXPECT_LT(route.exposes, Exposes::project) << route.path;
    } else {
      EXPECT_EQ(route.exposes, by_noun.at(*std::prev(id))) << route.path;
    }
  }
}

}  // namespace
}  // namespace archgrid::test
