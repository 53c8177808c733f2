#include "server/pages/test_parts.hpp"

#include <ranges>

#include "core/base/json.hpp"
#include "core/base/url.hpp"
#include "core/display/failure_groups.hpp"
#include "core/display/source_links.hpp"
#include "server/pages/parts.hpp"

namespace archgrid {
namespace {

constexpr std::size_t max_names_in_heading = 6;

Json test_part(const TestResult& test, const std::string& cell_path) {
  return {{"name", test.name},
          {"status", test.status},
          {"duration", describe_duration(test.duration_ms)},
          {"ran_no_kernel", test.ran_kernel == false},
          {"history_url", with_query(cell_path + "/history", {{"test", test.name}})}};
}

Json failure_group_part(const FailureGroup& group, const Source& source, const std::string& cell_path) {
  const auto& first = *group.front();
  const auto has_own_message = [&](const TestResult* test) { return test->message != first.message; };
  const auto named_part = [&](const TestResult* test) { return test_part(*test, cell_path); };
  Json part{{"count", group.size() > 1 ? counted(std::ssize(group), "test") : ""},
            {"named", parts_of(std::views::take(group, max_names_in_heading), named_part)},
            {"status", first.status},
            {"cause", cause_part(first.cause)},
            {"message", message_part(first.message, source)},
            {"each", Json::array()}};
  if (group.size() > max_names_in_heading) part["unnamed"] = group.size() - max_names_in_heading;
  if (group.size() <= max_names_in_heading && std::ranges::none_of(group, has_own_message)) return part;
  for (const TestResult* test : group) {
    auto& entry = part["each"].emplace_back(named_part(test));
    entry["message"] = has_own_message(test) ? message_part(test->message, source) : Json();
  }
  return part;
}

}  // namespace

Json message_part(const std::string& text, const Source& source) {
  if (text.empty()) return {};
  const auto piece_part = [](const TextPiece& piece) { return Json{{"text", piece.text}, {"url", piece.url}}; };
  return {{"pieces", parts_of(with_source_links(text, source), piece_part)}};
}

Json failures_part(const std::vector<TestResult>& tests, const Source& source, const std::string& cell_path) {
  return parts_of(group_failures(tests),
                  [&](const FailureGroup& group) { return failure_group_part(group, source, cell_path); });
}

Json other_tests_part(const std::vector<TestResult>& tests, const Source& source, const std::string& cell_path) {
  auto parts = Json::array();
  for (const auto& test : tests) {
    if (is_failure(test.status)) continue;
    auto& part = parts.emplace_back(test_part(test, cell_path));
    part["message"] = message_part(test.message, source);
  }
  return parts;
}

}  // namespace archgrid
