#pragma once

#include "core/diagnosis/diagnosis.hpp"
#include "core/model/test_result.hpp"

namespace archgrid {

/// Gives each failed test of a step its cause, and returns the diagnosis that stands for the step. A test's own
/// message counts first. `of_log` is from the step's whole output, and explains at most the first failure.
Diagnosis explain_failures(std::vector<TestResult>& tests, const Diagnosis& of_log, const DiagnosisFacts& facts);

}  // namespace archgrid
