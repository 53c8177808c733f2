#pragma once

#include <map>

#include "core/model/outcome.hpp"
#include "core/witness/observation.hpp"

namespace archgrid {

/// The witness names the test of a launch only while that test has printed nothing, and only in its own process.
/// So a launch without a name can be any test's that has printed, or was long enough to start a child.
class TestAttribution {
 public:
  void add(const TestResult& gtest, bool has_printed);

  /// Sets `ran_kernel` wherever it is certain, and lists the passed tests that ran none.
  void mark_tests(const Observation& observation, AttemptResult& result) const;

 private:
  std::map<std::string, bool> can_hide_launch_;  // by the test's name
};

}  // namespace archgrid
