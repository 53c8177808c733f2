#include "tests/support/project_fixture.hpp"

namespace archgrid::test {
namespace {

class FalseGreenTest : public ProjectFixture {
 protected:
  FalseGreenTest() {
    write_file(project / "pass.xml", R"(<testsuite><testcase classname="Svd" name="Tall"/></testsuite>)");
    write_file(project / "skip.xml", R"(<testsuite><testcase name="a"><skipped/></testcase></testsuite>)");
    write_file(project / "none.xml", R"(<testsuites tests="3"/>)");
    write_file(
        project / "fail.xml",
        R"(<testsuite failures="0"><testcase classname="Svd" name="Wide"><failure>off by 3</failure></testcase></testsuite>)");
  }

  /// Why a cell with this test script failed.
  std::string fault_of(const std::string& script) const {
    const auto result = run("results: [out.xml]\ntest: " + script);
    EXPECT_EQ(result.cells.at(0).state(), CellState::failed);
    EXPECT_EQ(result.exit_code, 1);
    return result.cells[0].outcome.reason;
  }
};

TEST_F(FalseGreenTest, ACleanFileAndACleanExitPass) {
  const auto cell = run_cell("results: ['out*.xml']\ntest: cp pass.xml out1.xml; cp skip.xml out2.xml");
  EXPECT_EQ(cell.state(), CellState::passed);
  EXPECT_EQ(describe(cell.tests), "1 passed, 1 skipped");
}

TEST_F(FalseGreenTest, NoTests) { EXPECT_EQ(fault_of("cp none.xml out.xml"), "no test ran"); }

TEST_F(FalseGreenTest, AllSkipped) { EXPECT_THAT(fault_of("cp skip.xml out.xml"), HasSubstr("all were skipped")); }

TEST_F(FalseGreenTest, AMissingFile) { EXPECT_THAT(fault_of("echo ok"), HasSubstr("did not write out.xml")); }

TEST_F(FalseGreenTest, AStaleFile) {
  EXPECT_THAT(fault_of("echo ok\nbuild: cp pass.xml out.xml"), HasSubstr("did not write out.xml"));
}

TEST_F(FalseGreenTest, ATruncatedFile) {
  EXPECT_THAT(fault_of("head -c -12 pass.xml > out.xml"), HasSubstr("cut short"));
}

TEST_F(FalseGreenTest, AFailureBehindExitZero) { EXPECT_EQ(fault_of("cp fail.xml out.xml"), "Svd.Wide failed"); }

TEST_F(FalseGreenTest, ANonZeroExitBehindACleanFile) {
  EXPECT_THAT(fault_of("cp pass.xml out.xml; exit 7"), HasSubstr("exited with code 7"));
}

TEST_F(FalseGreenTest, AFailureInsideAPipe) {
  EXPECT_THAT(fault_of("cp pass.xml out.xml; false | cat"), HasSubstr("exited with code 1"));
}

TEST_F(FalseGreenTest, ALaterStepCannotOverwriteAFailure) {
  EXPECT_EQ(fault_of("[cp fail.xml out.xml, cp pass.xml out.xml]"), "Svd.Wide failed");
}

TEST_F(FalseGreenTest, AnExpectedFailureExcusesNothingElse) {
  const std::string matrix = "results: [out.xml]\nexpect: [{test: Svd.W*}]\ntest: ";
  const auto expected = run(matrix + "cp fail.xml out.xml; exit 1");
  EXPECT_TRUE(expected.cells.at(0).expected);
  EXPECT_EQ(expected.exit_code, 0);
  EXPECT_EQ(run(matrix + "cp fail.xml out.xml; kill -SEGV $$").exit_code, 1);
  EXPECT_EQ(run(matrix + "cp pass.xml out.xml").exit_code, 1);
}

}  // namespace

}  // namespace archgrid::test
