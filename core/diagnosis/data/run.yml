arch-not-in-binary:
  fix:
    - 'This binary has {holds} only; add {gpu_number} to the architectures that it is built for.'
    - 'Something that the program loads has no code for {gpu}; "archgrid inspect PATH --gpu {gpu}" finds it. Add {gpu_number} to its architectures.'
    - 'Something that the program loads has no code for this card; "archgrid inspect PATH" shows what it has. Add the card to its architectures.'
  rules:
    - match:
        - 'no kernel image (is )?available|NoKernelImageForDevice|NO_BINARY_FOR_GPU|no binary for GPU'
        - 'CUDA capability (sm_)?[\d.]+ is not compatible with the current \w+ installation'
        - 'has no device code compatible with CUDA arch|was not (built|compiled) with CUDA kernel binaries compatible'
        - '(this file was|binary was) compiled:? -(ta|acc|gpu)|Rebuild this file with -(gpu|ta)='
        - 'binary does not include support for the CUDA architecture|not compiled for (this|the current|your) (GPU|device|architecture)'
        - 'Kokkos::Cuda::initialize ERROR: (likely mismatch of architecture|running kernels compiled for compute capability)'
        - 'kernel .* is for sm\d+-sm\d+, but was built for sm\d+'
        - 'CUDA (runtime |driver )?(error|failure)\W{1,3}(code\W{1,2})?209\b'
    - fix: 'The cell forbids JIT, and something that the program loads has only PTX for this card. Build machine code for it.'
      match: 'PTX JIT compilation was disabled|JitCompilationDisabled|JIT_COMPILATION_DISABLED'
    # What separately compiled code says instead. With code for the card, the same words mean a wrong name or pointer.
    - when: code-may-be-missing
      match:
        - 'invalid device function|InvalidDeviceFunction|named symbol not found|cudaErrorSymbolNotFound'
        - 'invalid device symbol|cudaErrorInvalidSymbol'

device-assert:
  fix: 'An assert() in a kernel failed. Its message names the file, line and thread; check the indices and inputs that reach it.'
  rules:
    - match:
        - 'block: \[\d+,\s?\d+,\s?\d+\], thread: \[\d+,\s?\d+,\s?\d+\].{0,20}Assertion'
        - 'device-side assert(ion)? (was )?triggered|cudaErrorAssert\b|\b(CUDA_)?ERROR_ASSERT\b'
        - 'CUDA (runtime |driver )?(error|failure)\W{1,3}(code\W{1,2})?710\b'
        - '(exception|\wError) (was thrown|occurred) during kernel execution'

illegal-memory-access:
  fix:
    - 'A kernel touched memory that is not its own. Run the cell with "sanitize: memcheck" and build with -lineinfo to get the line.'
  rules:
    - fix: 'compute-sanitizer names the kernel and the address in these lines; build with -lineinfo to get the source line.'
      match: '=+ (Invalid (__(global|shared|local)__|managed) (read|write|atomic)|Address 0x\w+ is (out of bounds|misaligned)|Out-of-range shared or local address|Misaligned shared or local address)'
    - match:
        - 'illegal memory access|ErrorIllegalAddress|ERROR_ILLEGAL_ADDRESS|Illegal address during kernel execution'
        - 'misaligned address|MisalignedAddress|MISALIGNED_ADDRESS|InvalidAddressSpace|INVALID_ADDRESS_SPACE'
        - 'operation not supported on global/shared address space'
        - '(Warp|Lane|Device) (Illegal|Out-of-range|Out Of Range) Address|\bXid\b.*\b31,.*MMU Fault'
        - 'CUDA (runtime |driver )?(error|failure)\W{1,3}(code\W{1,2})?(700|716|717)\b'
        - 'error code\W{1,3}(700|716|717)\b.*cuda'
      unless: 'runtime error: .*misaligned address 0x'

launch-resources:
  fix:
    - 'The launch asks for more than {gpu} gives one block. Use fewer threads, registers (__launch_bounds__) or shared memory, and check for an empty grid. Shared memory above 48 KiB needs cudaFuncSetAttribute.'
    - 'The launch asks for more than the card gives one block. Use fewer threads, registers (__launch_bounds__) or shared memory, and check for an empty grid. Shared memory above 48 KiB needs cudaFuncSetAttribute.'
  rules:
    - match:
        - 'too many resources requested for launch|LaunchOutOfResources|LAUNCH_OUT_OF_RESOURCES|launch out of resources'
        - 'invalid configuration argument|cudaErrorInvalidConfiguration'
        - 'too many blocks in cooperative launch|CooperativeLaunchTooLarge|COOPERATIVE_LAUNCH_TOO_LARGE'
        - 'out of resource: (shared memory|threads|registers|tensor memory)|uses too much (shared|local|parameter) (data|space)'
        - '(shared memory|smem)\b.{0,60}\b(exceed(s|ed)|too large|limit exceeded)|(insufficient|not enough|too much) (dynamic )?shared memory'
        - '(threads per block|thread block size|CUDA\b.{0,80}(block|team) size).{0,40}\b(exceeds?|too large)|could not find a valid (team size|execution configuration)'
        - 'max regcount of \d+ calls function'
        - 'MaxDynamicSharedMemorySize.*(invalid argument|InvalidValue)|Failed to set the allowed dynamic shared memory'
        - 'CUDA (runtime |driver )?(error|failure)\W{1,3}(code\W{1,2})?(701|720)\b'

kernel-timeout:
  fix: 'The card drives a display, so the driver ends any kernel that runs for more than a few seconds. Split the kernel into shorter launches, or test on a card without a display.'
  rules:
    - match:
        - 'the launch timed out and was terminated|cudaErrorLaunchTimeout|\b(CUDA_)?ERROR_LAUNCH_TIMEOUT\b'
        - 'CUDA (runtime |driver )?(error|failure)\W{1,3}(code\W{1,2})?702\b'

out-of-memory:
  fix: 'The card ran out of memory. Make the problem smaller, free buffers between tests, and check with nvidia-smi whether another process is using it.'
  rules:
    - match:
        - 'cudaErrorMemoryAllocation|\b(CUDA_)?ERROR_OUT_OF_MEMORY\b|_STATUS_(\w+_)?ALLOC(ATION)?_FAILED|CUFFT_ALLOC_FAILED'
        - '(\bCUDA|\bcuda[A-Z]\w+|\bcuMem\w+|\bGPU|cupy|\.cu\b|GPUassert).{0,120}\bout[-\s]of[-\s]memory'
        - 'out[-\s]of[-\s]memory.{0,120}(\bCUDA|\bGPU|\bdevice\b|\.cu\b)|Out of GPU memory|(torch|cuda)\S*\.OutOfMemoryError'
        - 'RESOURCE_EXHAUSTED: .*(Out of memory|Failed to allocate)|OOM when allocating tensor.*GPU|Allocator \(GPU\w+\) ran out of memory'
        - '(Insufficient|not enough( free)?) (GPU|device|accelerator|video) memory|Cuda memory space failed to allocate|Kokkos\b.*Cuda.* failed to allocate'
        - 'Insufficient memory on (the )?(accelerator|device|GPU)'
        - '(failed|unable) to allocate.{0,60}\b(on (the )?(GPU|device)|(GPU|device) memory|CUDA\d buffer)'
      unless: 'oom-kill|Killed process|cc1plus|cicc|ptxas|DefaultCPUAllocator|LLVM ERROR|heap space'
