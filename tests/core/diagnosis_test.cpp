#include "core/diagnosis/diagnosis.hpp"
#include "core/base/format.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

std::string cause_of(const std::string& log, const DiagnosisFacts& facts = {}) {
  const auto diagnosis = diagnose_text(log, facts);
  EXPECT_EQ(diagnosis.fix.empty(), !diagnosis.cause) << log;
  return diagnosis.cause ? name_of(*diagnosis.cause) : "none";
}

const std::map<std::string, Strings> logs_by_cause{
    {"arch-not-in-binary",
     {"launch: no kernel image is available for execution on the device", "CUDA error 500: named symbol not found",
      "cudaMemcpyToSymbol: invalid device symbol"}},
    {"arch-unknown-to-toolkit",
     {"nvcc fatal   : Unsupported gpu architecture 'compute_70'",
      "nvcc fatal   : Value 'sm_120' is not defined for option 'gpu-architecture'",
      "CMake Error at solver.cmake:3:\n  nvcc fatal : Unsupported gpu\n  architecture 'compute_35'"}},
    {"arch-not-set", {R"(CUDA_ARCHITECTURES is set to "native", but no GPU was detected.)"}},
    {"arch-feature-unsupported",
     {"ptxas k.ptx, line 9; error   : Feature 'cp.async' requires .target sm_80 or higher"}},
    {"driver-too-old",
     {"CUDA driver version is insufficient for CUDA runtime version",
      "the provided PTX was compiled with an unsupported toolchain."}},
    {"driver-broken", {"Failed to initialize NVML: Driver/library version mismatch"}},
    {"no-device", {"cudaGetDeviceCount: no CUDA-capable device is detected"}},
    {"host-compiler-unsupported",
     {"host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 14 are not supported!"}},
    {"toolkit-api-removed",
     {R"(info.cu(7): error: class "cudaDeviceProp" has no member "clockRate")",
      R"(step.cu(3): error: identifier "cudaThreadSynchronize" is undefined)"}},
    {"library-missing",
     {"./solver: error while loading shared libraries: libcusolver.so.12: cannot open shared object file",
      "svd.cpp:1:10: fatal error: cusolverDn.h: No such file or directory", "/usr/bin/ld: cannot find -lcufft"}},
    {"library-mismatch", {"libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_8, version libnvJitLink.so.12"}},
    {"library-call-failed", {"svd.cpp:40: cusolverDnDgesvdj returned CUSOLVER_STATUS_EXECUTION_FAILED"}},
    {"launch-resources", {"too many resources requested for launch", "launch failed: invalid configuration argument"}},
    {"kernel-timeout", {"cudaDeviceSynchronize: the launch timed out and was terminated", "CUDA error 702"}},
    {"out-of-memory",
     {"cudaMalloc(&field, bytes): out of memory", "CUBLAS_STATUS_ALLOC_FAILED", "CUDA error: out\u00A0of\u00A0memory"}},
    {"illegal-memory-access",
     {"\x1B[31man illegal memory access\x1B[0m was encountered\r\n",
      "========= Invalid __global__ write of size 4 bytes"}},
    {"device-assert", {"flux.cu:9: void flux(): block: [0,0,0], thread: [3,0,0] Assertion `rho > 0` failed."}},
    {"hardware-fault",
     {"uncorrectable ECC error encountered", "NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus."}},
    {"wrong-toolkit", {"nvlink fatal   : Input file 'a.o' newer than toolkit (130 vs 128)"}},
    {"none",
     {"", "solver.cpp:3:1: error: expected ';' before '}' token", "cc1plus: out of memory allocating 65536 bytes",
      "libhdf5.so.103: cannot open shared object file", "CUDA error: invalid argument", "CUBLAS_STATUS_SUCCESS",
      "   12 |     case cudaErrorIllegalAddress:", "[  FAILED  ] Errors.MapsCudaErrorMemoryAllocation (0 ms)",
      "NVRM: Xid (PCI:0000:01:00): 43, pid=77", "Uncorrectable ECC errors : 0",
      "Bus error. It is possible that dataloader's workers are out of shared memory.",
      "Kokkos::abort: Requested Team Size is too large!",
      "-- Could NOT find CUDNN (missing: CUDNN_LIBRARY)\nmain.f90:3: Error: Syntax error"}}};

TEST(Diagnosis, NamesEachCauseAndNoWrongOne) {
  for (const auto& [cause, logs] : logs_by_cause) {
    for (const auto& log : logs) EXPECT_EQ(cause_of(log), cause) << log;
  }
  const Strings never_in_a_log{"wrong-result", "gpu-not-used", "launch-lost", "wrong-compiler"};
  for (const auto& cause : all_names<Cause>())
    EXPECT_NE(logs_by_cause.contains(cause), contains(never_in_a_log, cause)) << cause;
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
