#include "core/base/secret_masker.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid {
namespace {

TEST(SecretMaskerTest, MasksWhereverTheChunksAreCut) {
  const std::string text = "a hunter2! b hunter2hunter2 hunte abcdefghij hunter";
  for (std::size_t size = 1; size <= text.size(); ++size) {
    SecretMasker masker({"hunter2", "abcdefg", "efghij"});
    std::string shown;
    for (std::size_t start = 0; start < text.size(); start += size) shown += masker.feed(text.substr(start, size));
    EXPECT_EQ(shown + masker.finish(), "a ***! b *** hunte *** hunter") << size;
  }
}

TEST(SecretMaskerTest, HoldsBackOnlyWhatMayBeASecret) {
  SecretMasker masker({"hunter2"});
  EXPECT_EQ(masker.feed("progress 50% hun"), "progress 50% ");
  EXPECT_EQ(masker.feed("gry"), "hungry");
}

TEST(SecretMaskerTest, MasksEachLineOfALongSecret) {
  EXPECT_EQ(SecretMasker({"{\r\n first-line\r\nsecond-line\r\n}"}).mask("> second-line {first-line}"), "> *** {***}");
}

}  // namespace
}  // namespace archgrid
