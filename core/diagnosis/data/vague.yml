# Programs word their own checks in endless ways. These rules look only for a subject and what is said of it, so they
# are tried late, and only on the error that ended the run. They take the fixes that their causes have in the other files.

gpu-not-used:
  rules:
    - rank: vague
      match:
        - '\b(not|n.t|never) (been |be )?(compiled|built|configured|installed|linked) (with|for|using|against) %near%\b(CUDA|GPU)'
        - '\b(compiled|built|configured|installed) without %near%\b(CUDA|GPU)|\b(CUDA|GPU) support (is |was )?(not (enabled|compiled|built|available in)|disabled)'
        - 'no registered Platform called \W(CUDA)|device \WGPU\W is not supported|CUDAExecutionProvider\W* is not in available'
        - 'Unknown backend:? \W?(gpu|cuda)|\b(CUDA|GPU) (is |was )?not enabled|CPU[-\s]only (build|version|install)'
        - 'Could not run \S+ with arguments from the .CUDA. backend|wasn.t build with CUDA'
        - '\b(CUDA|GPU)\b%near%\brequested\W+but%near%(not|n.t) (available|supported|enabled|built|compiled)|invalid choice: .(cuda|gpu)'
        - '\b(CUDA|GPU) (extensions?|kernels?|backend|ops|bindings?|module)\b%near%\b(not|n.t) (been )?(available|installed|built|compiled|enabled)|\b(re)?(build|compile)\b%near% with \S*(CUDA|GPU)\w*(=|\s(support|enabled))'
    - rank: vague
      fix: 'The program has fallen back to the CPU. Check that its CUDA build is installed, and that nvidia-smi lists a card in the same shell.'
      match: '\b(CUDA|GPU)%near%\b(fall(s|ing)? back|switching|reverting|default(s|ing)) (on)?to (the )?CPU|running on (the )?CPU%near%\b(CUDA|GPU)\b|offloaded 0/\d+ layers|\b(CUDA|GPU)\b%near%\b((using|use|run on) (the )?CPU instead|(CPU|OpenMP) (version |mode )?will (instead )?be used)'

out-of-memory:
  rules:
    - rank: vague
      match:
        - '(cuda|gpu|vram|\brmm)%near%(\bOOM\b|out[-\s_]?of[-\s_]?memory|(fail(ed|ure)?|unable|could not|cannot) (to )?alloc|alloc\w* (fail|error)|(could|can) ?not be allocated)|ran out of memory, skipping'
        - '(\bOOM\b|out[-\s_]?of[-\s_]?memory|(fail(ed)?|unable|could not|cannot) (to )?alloc|not enough (free )?memory)%near%(cuda|gpu|vram|\bdevice)'
      unless: 'host|pinned|\bCPU|shared memory|invalid|not supported'

launch-resources:
  rules:
    - rank: vague
      match:
        - '(kernel|CUDA|GPU|device|block)%near%shared[-\s]mem%near%\b(maximum|limit|available|required|exceed)'
        - '\b(threads|registers) per block%near%\b(maximum|limit|exceed)|(kernel|CUDA|GPU)%near%\b(grid|block) (size|dim\w*)%near%\b(exceed|too (large|big))|exceeds the maximum (CUDA )?(block|grid)'
      unless: '/dev/shm|dataloader'

arch-not-set:
  rules:
    - rank: vague
      match:
        - '\b(specify|provide|define|detect|determine)\b%near%\barch(itecture)?s?\b%near%\b(CUDA|GPU)\b'
        - '\b(specify|provide|define|detect|determine|set)\b%near%(\b(CUDA|GPU)[\s_]arch|compute[\s_]cap)'

arch-unknown-to-toolkit:
  rules:
    - rank: vague
      match: '(capability|architecture|\bsm_\d+)%near%\b(not |un)(supported|recognized|known) by %near%\b(toolchain|toolkit|compiler|nvcc|CUDA)'

arch-not-in-binary:
  rules:
    - rank: vague
      match: '\b(not|n.t) (been )?(compiled|built) (for|with support for) %near%(%capability%\s?\d|architecture)|\b(compiled|built) for %near%%capability%%near%\bbut\b'

arch-feature-unsupported:
  rules:
    - rank: vague
      match:
        - '(n.t support|not support|unsupported|only support|requires?|needs?)\b%near%(%capability%\s?\W{0,3}\d|\b%generation%\b|tensor cores)'
        - '(%capability%\s?\W{0,3}\d|\b%generation%\b)%near%\b(not supported|unsupported|is required|too (old|low))'
        - '\b(bf16|bfloat16|fp8|fp4|tf32)\b%near%(not |un)supported %near%\b(GPU|device|hardware)|__CUDA_ARCH__'

driver-too-old:
  rules:
    - rank: vague
      match:
        - '\b(NVIDIA|CUDA|GPU)\b%near%\bdrivers?\b%near%\b(old|older|newer|at least|minimum|upgrade|update|insufficient)\b'
        - '\b(old|newer|minimum|upgrade|update|insufficient)\b%near%\b(NVIDIA|CUDA|GPU) drivers?\b'
        - 'nvidia-container-cli: requirement error|driver does not support the (required|requested)%near%version'

driver-broken:
  rules:
    - rank: vague
      match:
        - 'nvidia-container-cli: (initialization|detection) error|(OCI runtime|container init).*(nvidia|libcuda)\S*: no such file|NVRM: %near%(mismatch|failed|error)|(init|context)%near%(\bCUDA\b%near%unknown error|CUDA_ERROR_UNKNOWN)'
        - '\b(NVML|NVIDIA (kernel )?(driver|module))\b%near%\b(fail|error|mismatch|not loaded)|(fail|unable|could not)%near%\b(NVML|NVIDIA (kernel )?(driver|module))\b'
      unless: 'could not load NVML library|out of memory|NV_ERR_NO_MEMORY|INTERNAL ASSERT'

no-device:
  rules:
    - rank: vague
      match:
        - '\b(CUDA|GPU|NVIDIA)%near%\bno (\w+ )?(devices?|GPUs?)( \(%near%\))?( (is|are|was|were))? (found|available|detected|discovered|present|visible)|nvidia-container-cli: device error|could not load NVML library|\b0 (detected|available|visible) (device|GPU)'
        - '\b(no|zero|%not_find%( any| an?)?) %gpu%(\s*$|[.,!])|\b(GPUs?|(CUDA|GPU) devices?) %not_found%|\b(CUDA|GPU) (is )?(not |un)availab'
        - '(check failed|assert)%near%((cuda_?)?(devices?|gpus?)_?(count)?(\(\))? (>|!=) 0|cuda\.is_available)|not able to use (the )?GPU|runtime name: nvidia'
        - '\b(requires?|needs?) (an? |at least one )%gpu%(\s*$|[.,!]| to\b| \()|\bGPU (id|index|\d+) %near%(does not exist|out of range|is invalid)'

library-mismatch:
  rules:
    - rank: vague
      match:
        - '\b%library_name%\b%near%\b(mismatch|incompatible|not compatible|too old|does not match)|\b(mismatch\w*|incompatible|unsupported|wrong) %near%\b%library_name% version'
        - 'libtorch_cuda_(cu|cpp)\.so: cannot open'
        - 'undefined symbol\W+_*(nvJitLink|nvrtc|cublas|cudnn|cusparse|cusolver|nccl)'

library-missing:
  rules:
    - rank: vague
      match:
        - '\b(%library_file%|%library_name%)\b%near%\b(%not_found%|missing|is required|required by|not available|could not be loaded)'
        - '\bCUDA (was|could|can)(n.?t| ?not) (able to )?be loaded|(not|unable to|failed to) (dynamically )?load CUDA(\s*$|\W\W)'
        - '(%not_find%|missing|not provide|(unable to|failed to|could not|cannot) (load|open))\b%near%\b(%library_file%|%library_name%)\b'
        - '(%not_find%|missing|(unable to|failed to|could not|cannot) load) %near%\bCUDA (runtime |shared |dynamic )?(librar|header)'
        - 'lib(torch|c10)_cuda\.so%near%(cannot open|does not exist)|CUDA Setup failed despite|cudaGetErrorString symbol not found|Failed to create CUDAE|Require (cuDNN) \d'
      unless: 'algorithm|engine|libnccl-(net|tuner|profiler)|plugin'

toolkit-too-old:
  rules:
    # Enumerations and namespaces that grow with every release.
    - rank: vague
      names: 'cuda(DevAttr|FuncAttribute|HostRegister|Limit|MemAdvise|EventRecord|EventWait|LaunchAttribute)[A-Z]\w+|CU_(DEVICE|POINTER|FUNC)_ATTRIBUTE_\w+|CU_MEM_\w+|CUBLASLT_\w+|CUDA_[RC]_\d+\w+|CUSPARSE_\w+_ALG\w*|make_\w+_iterator|__cvta_\w+|__\w*half\w*_as_\w+|__\w+_as_half|cublas\w+Ex'
      match:
        - 'nvcc fatal\s*: Unknown option \W+(std|expt-\w+|default-stream|Wno-deprecated-gpu-targets)|namespace "(cuda|cooperative_groups)[\w:]*" has no member'
        - 'too many arguments to function \W{1,3}cudnnStatus_t'
        - '\b%toolkit%\b%near%\b%version%%or_newer%|\b(upgrade|update) (your |the |to )?%toolkit%\b'
      unless: 'driver|capability'
    - rank: vague
      fix: 'Either the toolkit or CMake is too old for this standard of C++ in CUDA code. C++17 needs CUDA 11 and CMake 3.18, and C++20 needs CUDA 12 and CMake 3.25.2.'
      match: 'requires the language dialect "CUDA\d+"'

compiler-crashed:
  rules:
    - rank: vague
      match: '\b(mlir|llvm)::.*Assertion .* failed|\bLLVM ERROR: |PassManager::run failed'

host-compiler-unsupported:
  rules:
    # nvcc's own front end cannot parse a header of the host's.
    - rank: vague
      fix:
        - windows: "Visual Studio's headers are newer than the toolkit can parse. Use a newer toolkit, or an older MSVC toolset."
        - "The toolkit cannot parse the host's C or C++ headers, which are probably too new for it. Use a newer toolkit, or an older g++ and glibc through NVCC_CCBIN."
      match:
        - '(intrin|arm_\w+)\.h\(\d+\): error|compiler%near%\b(not supported|unsupported|not compatible|incompatible)%near%\b(CUDA|nvcc)\b'
        - '/include/c\+\+/6[\d.]*/tuple:\d+:\d+: error'
        - '/include/([\w-]+-linux-gnu/)?bits/\w+\.h\(\d+\): error'
        - '(/include/c\+\+/|/lib/gcc/|/lib/clang/|[/\\]MSVC[/\\]).*\(\d+\): error: (expected an? |identifier "_|type name is not allowed|attribute|invalid combination|too (few|many) arguments for)'

toolkit-not-found:
  rules:
    - rank: vague
      match:
        - '(%not_find%|missing|\bno)\W+(\w+ )?(nvcc|CUDA(\s*$|[.,!]| (install|toolkit|compiler|path|root|home)))'
        - '\b(nvcc|CUDA[\s_](toolkit|compiler|home|path|root))\b%near%\b(%not_found%|missing|is required|not set|not available)|\b(set|define|specify) %near%\bCUDA_(HOME|PATH|ROOT)\b'
      unless: '\bnvcc (fatal|error|warning)'

illegal-memory-access:
  rules:
    - rank: vague
      match: 'memory access was encountered|\berror( code)?[\s:=(]{1,3}700\b|(CUDA|GPU|kernel)%near%\b((illegal|out[-\s]of[-\s]bounds) (memory )?(access|address)|invalid memory access)\b'

library-call-failed:
  rules:
    - rank: vague
      match: '\b%library_name%\b%near%\b(fail|status|returned|error code)|(assert|check)\w*\W.*(?-i:\b(cublas|cusolver|cusparse|cufft|curand|cudnn)[A-Z]\w+\(|_STATUS_SUCCESS)|GPU program failed to execute|failed to (plan|create|execute) %near%\bfft|\b(error|failure|failed) (in|from|during|calling|to \w+) (the )?%library_name%\b'
      unless: '\.(cu|cpp|cc|h|hpp|cuh)(:\d+:\d+|\(\d+\)): |CMake|Import|Module|\b(INFO|version)\b|[/\\]%library_name%'
