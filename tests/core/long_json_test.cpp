#include "core/base/json.hpp"
#include "core/model/run.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

TEST(LongJsonTest, GivesTheSameTextAndValuesAsAWholeTree) {
  AttemptResult result{.outcome = Outcome{CellState::failed, "a \"reason\"\n\xff"}, .newer_commits = Strings{"a", "b"}};
  for (int number = 0; number < 300; ++number)
    result.tests.push_back({formatted("test [{}]", number), TestStatus::flaky, number, "],\"tests\":["});
  const auto text = encode(result);
  EXPECT_EQ(text, dump_json(Json(result)));
  EXPECT_EQ(Json(decode<AttemptResult>(text)), Json(parse_json(text).get<AttemptResult>()));

  const archgrid::Run run{.id = 3, .cells = std::vector<Cell>(2)};
  EXPECT_EQ(encode(run), dump_json(Json(run)));
  EXPECT_EQ(encode(decode<archgrid::Run>(encode(run))), encode(run));
}

TEST(LongJsonTest, TakesOnlyTheTopObjectsOwnLists) {
  const auto result = decode<AttemptResult>(
      R"({"later": {"tests": [{"name": "no"}]}, "tests": [{"name": "yes", "tests": [1]}], "more": [[2]], "kernels": null})");
  ASSERT_EQ(result.tests.size(), 1);
  EXPECT_EQ(result.tests[0].name, "yes");
}

TEST(LongJsonTest, RefusesWhatAWholeTreeDoesInTheSameWords) {
  for (const std::string& text : {std::string(R"({"tests": [{"status": "fine"}]})"), std::string(R"({"tests": [7]})"),
                                  std::string(R"({"tests": {"name": "a"}})"), std::string(R"({"tests": [{}, )"),
                                  std::string(R"([{"tests": []}])"), std::string("{} {}"), std::string(),
                                  R"({"tests": )" + std::string(100, '[')}) {
    const auto refusal = input_error_of([&] { decode<AttemptResult>(text); });
    EXPECT_NE(refusal, "(accepted)") << text;
    EXPECT_EQ(refusal, input_error_of([&] { parse_json(text).get<AttemptResult>(); })) << text;
  }
  EXPECT_THAT(input_error_of([] { decode<AttemptResult>(R"({"tests": [{}], "tests": []})"); }), HasSubstr("twice"));
}

}  // namespace
}  // namespace archgrid::test
