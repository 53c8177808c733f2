#include "core/display/failure_groups.hpp"

#include <re2/re2.h>

#include <map>
#include <tuple>

namespace archgrid {

namespace {

std::string gist_of(const TestResult& test) {
  static const RE2 incidental(R"(\S+\.\w+(?::\d+(?::\d+)?|\(\d+\))|\(\d+ ms(?: total)?\)|0x[0-9a-f]{8,}|==\d+==)");
  auto gist = test.message;
  // A name of a letter or two would match the error's own words.
  if (test.name.size() > 2) RE2::GlobalReplace(&gist, RE2::QuoteMeta(test.name), "");
  RE2::GlobalReplace(&gist, incidental, "");
  return gist;
}

}  // namespace

std::vector<FailureGroup> group_failures(const std::vector<TestResult>& tests) {
  std::vector<FailureGroup> groups;
  std::map<std::tuple<TestStatus, std::optional<Cause>, std::string>, std::size_t> places;
  for (const auto& test : tests) {
    if (!is_failure(test.status)) continue;
    const auto [entry, is_new] = places.try_emplace({test.status, test.cause, gist_of(test)}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(&test);
  }
  return groups;
}

}  // namespace archgrid
