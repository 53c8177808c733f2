#include "core/results/ctest_log.hpp"

#include <re2/re2.h>

#include "core/model/test_result.hpp"

namespace archgrid {

void CtestPasses::add_line(std::string_view line) {
  static const RE2 pass(R"([ \d/]*Test +#\d+: (.*?) \.\.\.+ +Passed +[\d.]+ sec)", RE2::Latin1);
  constexpr std::string_view start = "Test project ";
  if (line.starts_with(start)) folder_ = line.substr(start.size());
  std::string name;
  if (!line.ends_with(" sec") || !RE2::FullMatch({line.data(), line.size()}, pass, &name)) return;
  if (auto& names = by_folder[folder_]; names.size() < max_tests_per_cell) names.push_back(std::move(name));
}

std::multimap<std::string, std::string_view> read_ctest_log(std::string_view log) {
  static const RE2 heading(R"re((?m)^"(.*)" start time: .*\nOutput:\n-+\n)re", RE2::Latin1);
  std::multimap<std::string, std::string_view> outputs;
  re2::StringPiece rest(log.data(), log.size());
  for (std::string name; RE2::FindAndConsume(&rest, heading, &name);) {
    const auto text = std::string_view(rest.data(), rest.size());
    const auto end = text.find("<end of output>\nTest time = ");
    if (end == std::string_view::npos) break;
    outputs.emplace(name, text.substr(0, end));
    rest.remove_prefix(end);
  }
  return outputs;
}

bool was_cut_by_ctest(std::string_view output) {
  return output.find("of the test output was removed since it exceeds the threshold") != std::string_view::npos;
}

}  // namespace archgrid
