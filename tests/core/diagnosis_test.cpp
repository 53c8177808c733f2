#include "core/diagnosis/diagnosis.hpp"
#include "core/base/format.hpp"
#include "core/diagnosis/rules.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

using testing::AllOf;

std::string cause_of(const std::string& log, const DiagnosisFacts& facts = {}) {
  const auto diagnosis = diagnose_text(log, facts);
  EXPECT_EQ(diagnosis.fix.empty(), !diagnosis.cause) << log;
  return diagnosis.cause ? name_of(*diagnosis.cause) : "none";
}

TEST(DiagnosisRules, EveryPatternIsValid) { EXPECT_NO_THROW(check_all_rules()); }

std::string fix_of(const std::string& log, const DiagnosisFacts& facts = {}) { return diagnose_text(log, facts).fix; }
std::string excerpt_of(const std::string& log) { return join(diagnose_text(log, {}).excerpt, "\n"); }

const std::string driver_warning = "cuda/__init__.py:9: UserWarning: Error 802: system not yet initialized\n";

std::string traceback_to(const std::string& exception) {
  return "Traceback (most recent call last):\n  File \"/env/site-packages/md/run.py\", line 3, in step\n    "
         "advance()\n" +
         exception + "\n";
}

TEST(Diagnosis, FindsTheFirstRealErrorInNoise) {
  std::string noise;
  for (int line = 0; line < 5000; ++line) noise += formatted("[{}] Building CUDA object error_norm.cu.o\n", line);
  const auto diagnosis = diagnose_text(
      noise + "step 12\nan illegal memory access was encountered\nCUBLAS_STATUS_EXECUTION_FAILED\n" + noise, {});
  EXPECT_EQ(diagnosis.cause, Cause::illegal_memory_access);
  EXPECT_EQ(diagnosis.excerpt.size(), 6);
  EXPECT_EQ(diagnosis.excerpt.at(1), "an illegal memory access was encountered");
}

TEST(Diagnosis, AHardwareFaultExplainsTheErrorsBeforeIt) {
  EXPECT_EQ(cause_of("CUBLAS_STATUS_EXECUTION_FAILED\nGPU is lost"), "hardware-fault");
}

TEST(Diagnosis, WhatAPassingTestPrintsIsNoCause) {
  EXPECT_EQ(cause_of("[ RUN      ] A.Refuses\ncudaErrorMemoryAllocation\n[       OK ] A.Refuses (1 ms)\nAborted"),
            "none");
}

TEST(Diagnosis, APassingRunHasNoCause) {
  EXPECT_EQ(cause_of("[ RUN      ] A.B\nmisaligned address, on purpose[       OK ] A.B (1 ms)"), "none");
  const std::string error = "CUDA error: out of memory\n";
  for (const auto* pass : {"100% tests passed, 0 tests failed out of 3", "===== 4 passed, 1 warning in 0.52s ====="})
    EXPECT_EQ(cause_of(error + pass), "none") << pass;
  EXPECT_EQ(cause_of(driver_warning + "Successfully installed solver-1.0"), "none");

  EXPECT_EQ(cause_of(error + "===== 1 failed, 4 passed in 0.52s ====="), "out-of-memory");
  EXPECT_EQ(cause_of(error + "Test project /b\n100% tests passed, 0 tests failed out of 3"), "out-of-memory");
  EXPECT_EQ(cause_of(error + "$ deviceQuery\nResult = PASS"), "out-of-memory");
  EXPECT_EQ(cause_of("[ RUN      ] A.B\n========= Invalid __global__ read of size 4\n[       OK ] A.B (1 ms)"),
            "illegal-memory-access");
}

TEST(Diagnosis, AWarningNeverBeatsTheErrorThatEndedTheRun) {
  EXPECT_EQ(cause_of(driver_warning), "driver-broken");
  EXPECT_EQ(cause_of(driver_warning + traceback_to("KeyError: 'mesh'")), "none");
  EXPECT_EQ(cause_of(driver_warning + "Traceback (most recent call last):"), "driver-broken");  // cut off
  EXPECT_EQ(cause_of(driver_warning + "nvcc fatal   : Unsupported gpu architecture 'compute_30'"),
            "arch-unknown-to-toolkit");
  EXPECT_EQ(cause_of("-- Could NOT find CUDNN (missing: CUDNN_LIBRARY)\nmain.f90:3: Error: Syntax error"), "none");
  EXPECT_EQ(cause_of("CMake Warning at a.cmake:1 (message):\n  Skipping:\n  cuDNN not found\na.c:1:1: error: stray"),
            "none");
}

TEST(Diagnosis, AWarningExplainsAnErrorThatIsItsSymptom) {
  const auto log = driver_warning + "1\n2\n3\n4\n" + traceback_to("RuntimeError: No CUDA GPUs are available");
  EXPECT_EQ(cause_of(log), "driver-broken");
  EXPECT_THAT(excerpt_of(log), AllOf(HasSubstr("Error 802"), HasSubstr("No CUDA GPUs")));
  EXPECT_EQ(cause_of("CUBLAS_STATUS_EXECUTION_FAILED\ndevice-side assert triggered"), "device-assert");
}

TEST(Diagnosis, AProgramsOwnWordsCountOnlyInTheErrorThatEndedTheRun) {
  const std::string words = "the CUDA backend could not allocate its buffers";
  EXPECT_EQ(cause_of(traceback_to("RuntimeError: " + words)), "out-of-memory");
  EXPECT_EQ(cause_of("Fatal error:\n" + words), "out-of-memory");
  EXPECT_EQ(cause_of("Error: the CUDA backend\ncould not allocate its buffers"), "out-of-memory");
  EXPECT_EQ(cause_of(words + "\n" + traceback_to("KeyError: 3")), "none");
  EXPECT_EQ(cause_of(words + "\n[  PASSED  ] 3 tests."), "none");
  EXPECT_EQ(cause_of("E   AssertionError: Arrays are not equal to what cuFFT returned"), "none");
}

TEST(Diagnosis, QuotedSourceIsNoCauseWhateverStandsBeforeIt) {
  const Strings lines{"  File \"a.py\", line 3, in f", "    check(x, 'CUDA out of memory')", "KeyError: 3"};
  for (const std::string prefix : {"", "> ", "[rank0]: ", "#12 3.41 ", "2026-01-02T03:04:05.6Z ", "(Worker pid=7) "})
    EXPECT_EQ(cause_of(prefix + join(lines, "\n" + prefix)), "none") << prefix;
  EXPECT_EQ(cause_of("____ test_big ____\n    with raises(match='CUDA out of memory'):\nE   Failed: DID NOT RAISE"),
            "none");
  EXPECT_EQ(cause_of("____ test_big ____\n>   big()\nE   RuntimeError: CUDA out of memory"), "out-of-memory");
}

TEST(Diagnosis, TheExcerptHoldsTheRealError) {
  std::string frames;
  for (int frame = 0; frame < 30; ++frame) frames += "  File \"pip.py\", line 1, in run\n    go()\n";
  const auto from_pip = [&](const std::string& output) {
    return excerpt_of("  error: subprocess-exited-with-error\nfatal: not a git repository\n" + frames + output +
                      frames +
                      "subprocess.CalledProcessError: Command 'ninja' failed\nERROR: Failed building wheel for md\n");
  };
  EXPECT_THAT(from_pip("ModuleNotFoundError: No module named 'numpy'\n"), HasSubstr("named 'numpy'"));
  EXPECT_THAT(from_pip("md.cu(3): error: expected a \";\"\n" + frames + "RuntimeError: oops\n"), HasSubstr("md.cu(3)"));
  EXPECT_THAT(excerpt_of("KeyError: 'a'\n" + frames + "OSError: b\n" + frames + "ValueError: c"),
              AllOf(HasSubstr("OSError: b"), HasSubstr("ValueError: c")));
  EXPECT_THAT(excerpt_of(std::string(2000, '.') + " no kernel image is available"), HasSubstr("no kernel image"));
}

TEST(Diagnosis, TheFixFitsTheReader) {
  const std::string missing_feature = "ptxas k.ptx, line 9; error   : Feature '.bf16' requires .target sm_80 or higher";
  EXPECT_THAT(fix_of(missing_feature), HasSubstr("__CUDA_ARCH__"));
  EXPECT_THAT(fix_of(traceback_to("PTXASError: " + missing_feature)), Not(HasSubstr("__CUDA_ARCH__")));
  EXPECT_THAT(fix_of(traceback_to("RuntimeError: CUDA error 209")), HasSubstr("installed package"));
  EXPECT_THAT(fix_of(traceback_to("RuntimeError: CUDA error 209"), {.is_of_cell = true}), HasSubstr("Add the card"));
  EXPECT_THAT(
      fix_of(R"(C:\CUDA\v12.1\host_config.h(1): fatal error C1189: unsupported Microsoft Visual Studio version!)"),
      AllOf(HasSubstr("CUDA 12.1"), Not(HasSubstr("g++"))));
}

TEST(Diagnosis, NeverAsksForAToolkitThatTheLogShows) {
  const std::string refusal = "ptxas fatal   : Value 'sm_120' is not defined for option 'gpu-name'\n";
  EXPECT_THAT(fix_of(refusal), HasSubstr("sm_120 needs CUDA 12.8 or newer"));
  EXPECT_THAT(fix_of("nvcc fatal : Unsupported gpu architecture 'compute_75'"), HasSubstr("Every CUDA from 11.8 on"));
  EXPECT_THAT(fix_of(refusal + "Cuda compilation tools, release 12.9, V12.9.86"), HasSubstr("CUDA 12.9 knows sm_120"));

  const std::string unknown_name = "a.cpp:1:1: error: 'cudaMallocAsync' was not declared in this scope\n";
  EXPECT_THAT(fix_of(unknown_name + "/usr/local/cuda-11.1/bin/nvcc"),
              AllOf(HasSubstr("CUDA 11.1 does"), HasSubstr("11.2")));
  EXPECT_EQ(cause_of(unknown_name, {.toolkit = "12.8"}), "none");
}

TEST(Diagnosis, UsesTheEvidence) {
  const auto with = [](const char* target, LoadVerdict verdict) {
    const ModuleCounts modules{.total = 1, .no_code = verdict == LoadVerdict::no_code ? 1 : 0};
    return DiagnosisFacts{.gpu = Arch{89}, .binaries = {{.targets = {target}, .verdict = verdict, .modules = modules}}};
  };
  EXPECT_THAT(diagnose_text("named symbol not found", with("sm_70", LoadVerdict::no_code)).fix,
              HasSubstr("This binary has sm_70 only; add 89"));
  EXPECT_EQ(cause_of("invalid device symbol", with("sm_89", LoadVerdict::native)), "none");
  EXPECT_EQ(cause_of("a PTX JIT compilation failed", {.driver = "535.54", .toolkit = "12.8"}), "driver-too-old");
  EXPECT_EQ(cause_of("a PTX JIT compilation failed", {.driver = "580.65", .toolkit = "12.8"}), "none");
}

TEST(Diagnosis, OnlyComparedValuesAreAWrongResult) {
  EXPECT_TRUE(shows_wrong_result("Expected equality of these values:\n  sum\n    Which is: 28800\n  32896"));
  EXPECT_FALSE(shows_wrong_result("Expected equality of these values:\n  status\n    Which is: 1\n  cudaSuccess"));
}

}  // namespace
}  // namespace archgrid::test
