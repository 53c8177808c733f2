#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/base/format.hpp"
#include "core/results/junit.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

std::vector<TestResult> read_cases(const std::string& cases) {
  return read_junit(R"(<testsuites tests="99" failures="0"><testsuite name="Suite">)" + cases +
                    "</testsuite></testsuites>");
}

std::string status_of(const std::string& attributes, const std::string& children = "") {
  return name_of(read_cases(formatted(R"(<testcase name="a" {}>{}</testcase>)", attributes, children)).at(0).status);
}

std::string refusal_of(const std::string& xml) {
  return input_error_of([&] { read_junit(xml); });
}

TEST(JunitTest, CountsCasesAtAnyDepthAndIgnoresTotals) {
  const auto tests = read_cases(R"(<testcase classname="Svd" name="Tall" time="1.7e-02"/>
    <testsuite><testsuite><testcase name="deep" time="0."><failure message="one"/><failure>two</failure></testcase>
    </testsuite></testsuite>)");
  EXPECT_EQ(describe(count_tests(tests)), "1 passed, 1 failed");
  EXPECT_EQ(tests[0].name, "Svd.Tall");
  EXPECT_EQ(tests[0].duration_ms, 17);
  EXPECT_EQ(tests[1].message, "one\ntwo");
}

TEST(JunitTest, KnowsPytestTimeoutsWords) {
  EXPECT_EQ(status_of("", R"(<failure message="Failed: Timeout (&gt;1.0s) from pytest-timeout."/>)"), "timed-out");
  EXPECT_EQ(status_of("", R"(<failure message="Failed: Timeouts are not set"/>)"), "failed");
}

TEST(JunitTest, GoogleTestMarksSkipsWithoutAChild) {
  EXPECT_EQ(status_of(R"(status="run" result="completed")"), "passed");
  EXPECT_EQ(status_of(R"(status="run" result="skipped")"), "skipped");
  EXPECT_EQ(status_of(R"(status="notrun" result="suppressed")"), "skipped");
  EXPECT_EQ(status_of(R"(status="notrun")"), "skipped");
}

TEST(JunitTest, ATestThatCtestCouldNotStartHasFailed) {
  EXPECT_EQ(status_of(R"(status="notrun")", R"(<skipped message="Unable to find executable"/>)"), "failed");
  EXPECT_EQ(status_of(R"(status="notrun")", R"(<skipped message="Fixture dependency failed"/>)"), "failed");
  EXPECT_EQ(status_of(R"(status="notrun")", R"(<skipped message="SKIP_RETURN_CODE=77"/>)"), "skipped");
  EXPECT_EQ(status_of(R"(status="disabled")"), "skipped");
  EXPECT_EQ(status_of(R"(status="fail")"), "failed");
}

TEST(JunitTest, ErrorsFailAndAllowedFailuresDoNot) {
  EXPECT_EQ(status_of("", R"(<error message="failed on setup"/>)"), "failed");
  EXPECT_EQ(status_of("", R"(<skipped type="pytest.xfail"/>)"), "skipped");
  EXPECT_EQ(status_of("", R"(<skipped message="TEST_CASE tagged with !mayfail"/><failure/>)"), "skipped");
  EXPECT_EQ(status_of("", "<skipped/><error/>"), "failed");
  EXPECT_EQ(status_of("", "<flakyFailure/>"), "flaky");
}

TEST(JunitTest, AFailureOfTheSuiteItselfIsNamedAfterIt) {
  for (const auto* cases : {R"(<testcase name="" classname=""><failure/></testcase>)", "<error>no GPU</error>"}) {
    const auto test = read_cases(cases).at(0);
    EXPECT_EQ(test.name, "Suite");
    EXPECT_EQ(test.status, TestStatus::failed);
  }
}

TEST(JunitTest, RepeatedNamesStayApart) {
  auto tests = read_cases(R"(<testcase name="a"/><testcase name="a"><error/></testcase><testcase name="a"/>)");
  make_names_unique(tests);
  EXPECT_EQ(tests.at(1).name, "a (2)");
  EXPECT_EQ(tests.at(2).name, "a (3)");
}

TEST(JunitTest, RefusesWhatIsNotWholeJunit) {
  EXPECT_THAT(refusal_of(" \n"), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("<html/>"), HasSubstr("its root is <html>"));
  const std::string whole = R"(<testsuite><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>)";
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(refusal_of(whole.substr(0, size)), HasSubstr("cut short")) << size;
  }
}

TEST(JunitTest, RefusesNestingPastTheLimit) {
  std::string xml;
  for (int depth = 0; depth < 100'000; ++depth) xml += "<testsuite>";
  for (int depth = 0; depth < 100'000; ++depth) xml += "</testsuite>";
  EXPECT_THAT(refusal_of(xml), HasSubstr("limit of 64"));
}

TEST(JunitTest, ReadsALargeSuite) {
  std::string cases;
  for (int index = 0; index < 200'000; ++index) cases += formatted(R"(<testcase name="t{}"/>)", index);
  EXPECT_EQ(count_tests(read_cases(cases)).passed, 200'000);
}

TEST(JunitTest, ReadsTheEncodingThatIsDeclared) {
  const auto document = [](const char* encoding, const char* name) {
    return formatted(R"(<?xml version="1.0" encoding='{}'?><testsuite><testcase name="{}"/></testsuite>)", encoding,
                     name);
  };
  EXPECT_EQ(read_junit(document("windows-1252", "gr\xF6\xDF \x80\x81")).at(0).name, "größ €\uFFFD");
  EXPECT_EQ(read_junit(document("ISO-8859-1", "gr\xF6\xDF")).at(0).name, "größ");
  EXPECT_EQ(read_junit(document("Shift_JIS", "\x93\xFA")).at(0).name, "日");
  EXPECT_EQ(read_junit(document("UTF-8", "größ")).at(0).name, "größ");
  EXPECT_THAT(refusal_of(document("klingon", "a")), HasSubstr("its encoding, klingon,"));
}

}  // namespace
}  // namespace archgrid::test
