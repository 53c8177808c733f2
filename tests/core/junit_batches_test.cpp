#include "core/results/junit_batches.hpp"

#include "core/base/format.hpp"
#include "core/results/junit.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

const std::string awkward_junit = R"(<?xml version="1.0" encoding="ISO-8859-1"?>
<testsuites><!-- <testcase name="in a comment"/> -->
<testsuite name="Outer" tests="4"><properties><property name="size" value="3"/></properties>
  <testcase name="caf)"
                                  "\xe9"
                                  R"( a>b" time="2"/> <testcase name='it"s/>'><skipped/></testcase>
  <testcase name="again"><properties><property name="ms" value="1"/></properties></testcase>
  <testcase name="again"><properties><property name="ms" value="2"/></properties></testcase>
  <testcase><failure><![CDATA[</testcase><testcase name="in data"/>]]></failure></testcase>
  <error message="of the suite"/><testcases/>
  <testsuite name="Inner"><testcase name="parent"><testcase name="child"><error/></testcase></testcase></testsuite>
  <?note <testcase name="in an instruction"/> ?><testcase
    name="last"></testcase >
</testsuite></testsuites>)";

/// All that was read, or the refusal.
std::string reading_of(std::string_view xml, std::size_t batch_bytes) {
  std::string text;
  const auto refusal = input_error_of([&] {
    Readings readings;
    for (const auto& test : read_junit(xml, {}, &readings, batch_bytes)) text += encode(test);
    for (const auto& measurement : readings.measurements)
      text += formatted("{}={}", measurement.name, measurement.value);
  });
  return text + refusal;
}

TEST(JunitBatchesTest, AFileReadsTheSameInBatchesOfAnySize) {
  EXPECT_EQ(JunitBatches(awkward_junit, 1).case_count(), 7);
  const auto whole = reading_of(awkward_junit, awkward_junit.size());
  EXPECT_THAT(whole,
              AllOf(HasSubstr("café a>b"), HasSubstr("flaky"), HasSubstr("again/ms=2"), HasSubstr("(accepted)")));
  for (std::size_t bytes = 1; bytes < awkward_junit.size(); bytes += 7)
    EXPECT_EQ(reading_of(awkward_junit, bytes), whole) << bytes;
}

TEST(JunitBatchesTest, SoDoesOneThatIsCutShortAnywhere) {
  auto ascii = awkward_junit;  // the parser counts its offsets in UTF-8
  std::ranges::replace(ascii, '\xe9', 'e');
  for (std::size_t length = 1; length < ascii.size(); ++length) {
    const auto xml = std::string_view(ascii).substr(0, length);
    ASSERT_EQ(reading_of(xml, 1), reading_of(xml, length)) << xml;
  }
}

TEST(JunitBatchesTest, DamageAnywhereIsRefusedOrReadAsInAWholeFile) {
  const auto outcome_of = [](const std::string& xml, std::size_t batch_bytes) {
    const auto reading = reading_of(xml, batch_bytes);
    return reading.ends_with("(accepted)") ? reading : "refused";
  };
  for (std::size_t place = 0; place < awkward_junit.size(); ++place) {
    for (const char byte : std::string_view("<>\"'/ x\0", 8)) {
      auto xml = awkward_junit;
      xml[place] = byte;
      ASSERT_EQ(outcome_of(xml, 60), outcome_of(xml, xml.size())) << xml;
    }
  }
}

}  // namespace
}  // namespace archgrid::test
