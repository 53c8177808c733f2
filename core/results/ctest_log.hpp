#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace archgrid {

// ctest shows nothing of a passing test's output, and cuts it to 1 KiB in JUnit. Only its own log has all of it.

/// Follows ctest's console output.
class CtestPasses {
 public:
  void add_line(std::string_view line);

  /// The names of the tests that passed, by ctest's folder; once for each time that they ran.
  std::map<std::string, std::vector<std::string>> by_folder;

 private:
  std::string folder_;
};

/// Each test's output in Testing/Temporary/LastTest.log, by its name.
std::multimap<std::string, std::string_view> read_ctest_log(std::string_view log);

bool was_cut_by_ctest(std::string_view output);

}  // namespace archgrid
