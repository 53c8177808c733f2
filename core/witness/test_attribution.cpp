#include "core/witness/test_attribution.hpp"

namespace archgrid {

void TestAttribution::add(const TestResult& gtest, bool has_printed) {
  constexpr std::int64_t quickest_start_of_cuda_ms = 20;
  can_hide_launch_[gtest.name] |= has_printed || gtest.duration_ms >= quickest_start_of_cuda_ms;
}

void TestAttribution::mark_tests(const Observation& observation, AttemptResult& result) const {
  auto& work = result.outcome.gpu_work;
  const bool has_unnamed_launches = observation.has_launches_outside_tests ||
                                    std::ranges::any_of(observation.tests_with_kernels, [&](const auto& name) {
                                      return !can_hide_launch_.contains(name);
                                    });
  for (auto& test : result.tests) {
    const auto known = can_hide_launch_.find(test.name);
    if (known == can_hide_launch_.end() || test.status == TestStatus::skipped) continue;
    if (observation.tests_with_kernels.contains(test.name)) {
      test.ran_kernel = true;
    } else if (has_seen_all(work) && !(has_unnamed_launches && known->second)) {
      test.ran_kernel = false;
      if (is_failure(test.status)) continue;
      ++work.tests_without_kernel;
      if (work.first_tests_without_kernel.size() < max_listed_in_gpu_work)
        work.first_tests_without_kernel.push_back(test.name);
    }
  }
}

}  // namespace archgrid
