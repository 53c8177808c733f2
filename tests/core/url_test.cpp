#include "core/base/url.hpp"

#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

TEST(Query, IsReadAsBrowsersAndPeopleSendIt) {
  const UrlParameters expected{{"a", "two words"}, {"b", "1+1=2"},     {"c", "x|[y]{z}"},
                               {"d", "100%"},      {"e", "\u00e9%zz"}, {"f", ""}};
  EXPECT_EQ(parse_query("a=first&a=two+words&b=1%2B1=2&&c=x|[y]{z}&d=100%&e=\u00e9%zz&f"), expected);
  EXPECT_EQ(parse_query(""), UrlParameters());
}

TEST(Query, GoesOnFromOneThatIsThere) { EXPECT_EQ(with_query("/a?b=1", {{"c", "2"}, {"d", "3"}}), "/a?b=1&c=2&d=3"); }

TEST(Query, KeepsEveryByteThatWasWrittenIntoIt) {
  std::string bytes = "%41";
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const auto target = with_query("/", {{"empty", ""}, {"a&b", bytes}});
  EXPECT_EQ(parse_query(target.substr(2)), (UrlParameters{{"a&b", bytes}}));
  EXPECT_EQ(percent_decode(percent_encode(bytes)), bytes);
  EXPECT_EQ(percent_decode("a+b"), "a+b");
}

}  // namespace
}  // namespace archgrid::test
