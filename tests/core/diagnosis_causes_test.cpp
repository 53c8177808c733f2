#include "core/diagnosis/diagnosis.hpp"
#include "tests/support/assertions.hpp"

namespace archgrid::test {
namespace {

const std::map<std::string, Strings> logs_by_cause{
    {"arch-not-in-binary",
     {"launch: no kernel image is available for execution on the device", "CUDA error 500: named symbol not found",
      "cudaMemcpyToSymbol: invalid device symbol", "FATAL: this function is for sm80, but was built for sm750",
      "Cuda driver error 209 in call at file 'nvd_kernel.h' in line 9.",
      "ERROR: GPU library not compiled for this accelerator (src/GPU/gpu_extra.h:42)"}},
    {"arch-unknown-to-toolkit",
     {"nvcc fatal   : Unsupported gpu architecture 'compute_70'",
      "nvcc fatal   : Value 'sm_120' is not defined for option 'gpu-architecture'",
      "CMake Error at solver.cmake:3:\n  nvcc fatal : Unsupported gpu\n  architecture 'compute_35'",
      "  File \"cpp_extension.py\", line 9, in _get_cuda_arch_flags\nValueError: Unknown CUDA arch (12.0)"}},
    {"arch-not-set",
     {R"(CUDA_ARCHITECTURES is set to "native", but no GPU was detected.)",
      "nvcc fatal   : Unsupported gpu architecture 'compute_'",
      "  CUDA enabled but no NVIDIA GPU architecture currently enabled and",
      "  File \"cpp_extension.py\", line 9, in _get_cuda_arch_flags\n    arch_list[-1] += '+PTX'\nIndexError: range"}},
    {"arch-feature-unsupported",
     {"ptxas k.ptx, line 9; error   : Feature 'cp.async' requires .target sm_80 or higher",
      R"(k.cu(3): error: identifier "__dp4a" is undefined)", "RuntimeError: this kernel needs a Hopper GPU or newer",
      "ValueError: bfloat16 is only supported on GPUs with compute capability of at least 8.0",
      "k.cu(9): error: __cluster_dims__ is not supported for this GPU architecture"}},
    {"driver-too-old",
     {"CUDA driver version is insufficient for CUDA runtime version",
      "the provided PTX was compiled with an unsupported toolchain.", "cudaGetDeviceCount returned 35",
      R"(CUDA error: "Unknown error" (222) from file <gpu.cpp>)",
      "CudaAPIError: [222] Call to cuLinkAddData results in UNKNOWN_CUDA_ERROR"}},
    {"driver-broken",
     {"Failed to initialize NVML: Driver/library version mismatch", "cuInit(0) failed with error 802",
      "Error initializing CUDA: CUDA_ERROR_UNKNOWN (999)"}},
    {"no-device",
     {"cudaGetDeviceCount: no CUDA-capable device is detected", "amrex::Abort::0::No GPU device found !!!",
      "Cannot run short-ranged nonbonded interactions on a GPU because no GPU is\ndetected.",
      "AssertionError: CUDA is not available", "Check failed: num_cuda_devices > 0 (0 vs. 0)"}},
    {"gpu-not-used",
     {"AssertionError: Torch not compiled with CUDA enabled", "ImportError: the CUDA extension of md is not available",
      "No CUDA context could be made. Falling back to CPU."}},
    {"host-compiler-unsupported",
     {"host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 14 are not supported!",
      R"(stdlib.h(141): error: identifier "_Float32" is undefined)",
      "/usr/include/bits/stdio2.h(3): error: linkage specification is incompatible",
      "sm_32_intrinsics.hpp(117): error: asm operand type size(8) does not match type/size",
      "nvcc fatal   : Cannot find compiler 'cl.exe' in PATH"}},
    {"compiler-crashed",
     {"nvcc error   : 'ptxas' died due to signal 11 (Invalid memory reference)",
      "nvcc error   : 'cudafe++' died with status 0xC0000005 (ACCESS_VIOLATION)",
      "c++: fatal error: Killed signal terminated program cc1plus", "cc1plus: out of memory allocating 65536 bytes",
      "FAILED: [code=139] flux.cu.o", "flux.cpp:9:1: internal compiler error: in tsubst, at cp/pt.c:1"}},
    {"toolkit-not-found",
     {"clang: error: cannot find libdevice for sm_52\nclang: error: cannot find CUDA installation",
      "make: /opt/cuda/bin/nvcc: No such file or directory", "  No CMAKE_CUDA_COMPILER could be found.",
      "OSError: CUDA_HOME environment variable is not set.", "  No CUDA toolset found.",
      "'nvcc' is not recognized as an internal or external command,",
      "-- The CUDA compiler identification is unknown\nCMake Error:\n  Failed to detect a default CUDA architecture."}},
    {"toolkit-too-old",
     {R"(pool.cu(4): error: identifier "cudaMallocAsync" is undefined)",
      "map.cpp:4:1: error: ‘CUtensorMap’ does not name a type",
      "gemm.cpp(4): error C2065: 'CUBLAS_COMPUTE_32F': undeclared identifier",
      "a.cu:1:10: fatal error: cuda_fp8.h: No such file or directory",
      "check.cpp:7:8: error: 'cudaErrorStubLibrary' was not declared in this scope",
      "nvcc fatal   : Value 'c++17' is not defined for option 'std'", "  solver requires CUDA 12.4 or newer",
      "  Could NOT find CUDA: Found unsuitable version \"9.1\", but required is at\n  least \"10\" (found /usr)"}},
    {"toolkit-api-removed",
     {R"(info.cu(7): error: class "cudaDeviceProp" has no member "clockRate")",
      R"(step.cu(3): error: identifier "cudaThreadSynchronize" is undefined)",
      "lu.c:3:1: error: use of undeclared identifier 'cusparseDcsrsv2_solve'"}},
    {"library-missing",
     {"./solver: error while loading shared libraries: libcusolver.so.12: cannot open shared object file",
      "svd.cpp:1:10: fatal error: cusolverDn.h: No such file or directory", "/usr/bin/ld: cannot find -lcufft",
      "/usr/bin/ld: ne peut trouver -lcudart", "a.c:1:10: fatal error: cufft.h: Datei oder Verzeichnis nicht gefunden",
      "LINK : fatal error LNK1181: cannot open input file 'cudnn.lib'",
      R"(FileNotFoundError: Could not find module 'C:\cuda\nvrtc64_120_0.dll')",
      R"(k.cu(1): catastrophic error: cannot open source file "cuda_fp16.h")",
      "main.o: undefined reference to `cudaMalloc'", "nvrtc: error: failed to open libnvrtc-builtins.so.12.8"}},
    {"library-mismatch",
     {"libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_8, version libnvJitLink.so.12",
      "NVJITLINK_ERROR_OUTDATED_LIBRARY"}},
    {"library-call-failed",
     {"svd.cpp:40: cusolverDnDgesvdj returned CUSOLVER_STATUS_EXECUTION_FAILED", "cufftPlan3d failed with error 8",
      "INTERNAL: cuSolver execution failed", "cuBLAS error 13 at gemm.cu:9", "gemm: an internal operation failed"}},
    {"launch-resources", {"too many resources requested for launch", "launch failed: invalid configuration argument"}},
    {"kernel-timeout", {"cudaDeviceSynchronize: the launch timed out and was terminated", "CUDA error 702"}},
    {"out-of-memory",
     {"cudaMalloc(&field, bytes): out of memory", "CUBLAS_STATUS_ALLOC_FAILED", "CUDA error: out\u00A0of\u00A0memory",
      "MemoryError: std::bad_alloc: out_of_memory: RMM failure", "CUDA error 2 at grid.cu:9",
      "cuBLAS error 3 at gemm.cu:9"}},
    {"illegal-memory-access",
     {"\x1B[31man illegal memory access\x1B[0m was encountered\r\n",
      "========= Invalid __global__ write of size 4 bytes", "Error downloading array: CUDA error (700)"}},
    {"device-assert", {"flux.cu:9: void flux(): block: [0,0,0], thread: [3,0,0] Assertion `rho > 0` failed."}},
    {"hardware-fault",
     {"uncorrectable ECC error encountered", "NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus."}},
    {"wrong-toolkit",
     {"nvlink fatal   : Input file 'a.o' newer than toolkit (130 vs 128)",
      "The detected CUDA version (11.5) mismatches the version that was used to compile",
      "RuntimeError: ('The detected CUDA version (%s) mismatches the version that was used to compile"}},
    {"none",
     {"",
      "solver.cpp:3:1: error: expected ';' before '}' token",
      "libhdf5.so.103: cannot open shared object file",
      "CUDA error: invalid argument",
      "CUBLAS_STATUS_SUCCESS",
      "   12 |     case cudaErrorIllegalAddress:",
      "[  FAILED  ] Errors.MapsCudaErrorMemoryAllocation (0 ms)",
      "NVRM: Xid (PCI:0000:01:00): 43, pid=77",
      "Uncorrectable ECC errors : 0",
      "Bus error. It is possible that dataloader's workers are out of shared memory.",
      "Kokkos::abort: Requested Team Size is too large!",
      "make: *** [cuda/solver.cu.o] Error 2",
      R"(error MSB3721: The command "C:\CUDA\v12.1\bin\nvcc.exe" exited with code 2.)",
      "main.cpp:4:3: error: 'cudaMalloc' was not declared in this scope",
      "main.cpp:4:3: error: 'cudaErrorNoDevice' was not declared in this scope",
      "main.cpp:4:3: error: 'cudaGraphicsMapResources' was not declared in this scope",
      "a.o: undefined reference to `__cudaRegisterLinkedBinary_39_a_cu'",
      "ModuleNotFoundError: No module named 'solver_cuda'",
      "INFO If you see 'an illegal memory access was encountered', lower the batch size.",
      "nvlink error   : Undefined reference to 'ncclShmem' in 'a.o'",
      "nvcc fatal   : A single input file is required for a non-link phase",
      "-- Half precision is on (it requires CC >= 7.0)",
      "nvcc error   : 'cicc' died due to signal 15",
      "Python.h: No such file or directory",
      "No CUDA runtime is found, using CUDA_HOME='/usr/local/cuda'"}}};

TEST(Diagnosis, NamesEachCauseAndNoWrongOne) {
  for (const auto& [cause, logs] : logs_by_cause) {
    for (const auto& log : logs) {
      const auto diagnosis = diagnose_text(log, {});
      EXPECT_EQ(diagnosis.cause ? name_of(*diagnosis.cause) : "none", cause) << log;
      EXPECT_EQ(diagnosis.fix.empty(), !diagnosis.cause) << log;
    }
  }
  const Strings never_in_a_log{"wrong-result", "launch-lost", "wrong-compiler"};
  for (const auto& cause : all_names<Cause>())
    EXPECT_NE(logs_by_cause.contains(cause), contains(never_in_a_log, cause)) << cause;
}

TEST(Diagnosis, ASubjectAndWhatIsSaidOfItCountInAnyOrder) {
  const std::map<std::string, std::string> causes_by_line{
      {"RuntimeError: insufficient memory for the mesh on GPU 1", "out-of-memory"},
      {"ValueError: no CUDA solver has been built", "gpu-not-used"},
      {"ERROR: outdated driver for CUDA 12", "driver-too-old"},
      {"ERROR: could not open /dev/nvidia0", "driver-broken"},
      {"ERROR: empty list of CUDA architectures", "arch-not-set"},
      {"ERROR: this card is no longer supported", "arch-feature-unsupported"},
      {"ERROR: built against 8.9 but loaded 9.1 of cuDNN", "library-mismatch"},
      {"ERROR: absent from the path: cudart", "library-missing"},
      {"make: *** No rule to make target 'lib64/libcurand.so.10', needed by 'a'.", "library-missing"},
      {"ERROR: nvcc must be installed", "toolkit-not-found"},
      {"Found 0 GPU(s).", "no-device"},
      {"ERROR: your CUDA toolkit is outdated", "toolkit-too-old"},
      {"ERROR: gcc 15 is too new for this nvcc", "host-compiler-unsupported"},
      {"ERROR: unsuccessful call to cufftPlanMany", "library-call-failed"},
      {"CUDA error: peer access has not been enabled", "none"},
      {"ERROR: /data/gpu/mesh.h5 was not found", "none"},
      {"ERROR: could not find a version that satisfies the requirement solver-gpu", "none"},
      {"Could not predict. Not enough GPU memory?", "none"}};
  for (const auto& [line, cause] : causes_by_line) {
    const auto diagnosis = diagnose_text(line, {});
    EXPECT_EQ(diagnosis.cause ? name_of(*diagnosis.cause) : "none", cause) << line;
    EXPECT_EQ(diagnosis.fix.empty(), !diagnosis.cause) << line;
  }
}

TEST(Diagnosis, OnlyACellIsToldOfTheMatrix) {
  for (const auto& [cause, logs] : logs_by_cause) {
    for (const auto& log : logs) {
      EXPECT_THAT(diagnose_text(log, {}).fix, Not(testing::ContainsRegex("matrix|cell|sanitize:"))) << log;
      EXPECT_EQ(diagnose_text(log, {.is_of_cell = true}).fix.empty(), cause == "none") << log;
    }
  }
}

}  // namespace
}  // namespace archgrid::test
