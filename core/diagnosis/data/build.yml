arch-unknown-to-toolkit:
  fix:
    - '{toolkits_for_target}. Change the toolkit, or drop that target from the build.'
    - 'The compiler does not know this target. Use a toolkit that has it, or drop it from the build.'
  rules:
    - match:
        - 'Unsupported (gpu|CUDA) (gpu )?architecture:? \W{0,3}((?:compute|sm|lto)_\d+[af]?)'
        - 'Value \W{1,3}((?:compute|sm)_\d+[af]?)\W{1,3} is not defined for option'
        - 'GPU arch (sm_\d+[af]?) is supported by CUDA versions between'
        - '\W(sm_\d+[af]?)\W{1,3} is not a recognized processor'
        - 'PTX \.version [\d.]+ does not support \.target (sm_\d+[af]?)'
        - 'Unsupported \.target \W{1,3}(sm_\d+[af]?)'
        - 'Unknown CUDA arch(itecture)?( name)? \(?(\d+\.\d)?'
        - 'invalid value for --gpu-architecture|Unsupported gpu architecture|Unknown arch name|SM version specified by \.target is higher'
        - 'ptxas (does not|doesn.t) support|ptxas too old'
        - '(compute capability|\bcc\d+).{0,40}(is )?(not|no longer) supported (by|in|with) (the |this )?(selected )?CUDA ([\d.]+|toolkit|version)'
        - 'CUDA (version )?[\d.]+ (does not support|no longer supports) (compute capability|sm_|cc)'

arch-not-set:
  fix: 'The build asks which card is present, and archgrid shows none to builds, so that they can be reused and carried. Give the matrix an "arch", such as native, and let the build follow $CUDAARCHS instead of setting "native" itself.'
  rules:
    - match:
        - 'CUDA_ARCHITECTURES is set to "native", but no (NVIDIA )?GPU was detected'

arch-feature-unsupported:
  fix: 'The code uses a feature that this target lacks. Guard it with __CUDA_ARCH__, build it only for targets that have it, or exclude the cell.'
  rules:
    - match:
        - '(requires|not supported (on|for)|cannot be compiled for( architecture)?) \.target'
        - '(Instruction|Feature|Modifier) .* (cannot be compiled for|not supported on) (architecture )?\W{0,3}sm_'
        - 'no instance of overloaded function "atomic(Add|CAS|Max|Min)"'
        - 'identifier "(__dp[24]a|__ldg|__nanosleep|__reduce_\w+_sync|__match_(any|all)_sync|atomic\w+_(block|system)|__h(add|sub|mul|fma|max|min|neg)2?|__hfma2?_relu|__bfloat1622float2|__cluster\w+)" is undefined'
        - 'error: name (followed by "::" )?must be a (class or )?namespace name.*(nvcuda|wmma)|namespace "nvcuda" has no member "wmma"|incomplete type .*wmma::fragment'
        - '(only (supported|allowed|available)|is not supported) (on|for) (the )?(compute_|sm_)\d+'
        - '(only supports?|requires?|needs?) (\w+ )?(Volta|Turing|Ampere|Ada|Hopper|Blackwell) (GPUs? )?(or|and) (newer|later|above|higher)'
        - '(only supported (on|for)|requires?|needs?) .{0,40}(compute capability|CUDA arch|\bsm_?)\s?(of )?(>=?|at least)\s?\d'
        - '(requires?|needs?) (a )?(GPU with |device with )?(compute capability |sm_?)[\d.]+a?( or (higher|newer|later|above|greater)|\+)'
        - 'not supported (in|on) this architecture|Arch conditional MMA instruction used without targeting'
        - '_STATUS_ARCH_MISMATCH|NOT_SUPPORTED_ARCH_MISMATCH|Current CUDA Device does not support bfloat16'
        - 'is not supported for the current GPU. Minimum capability'
      unless: '^\s*(--\s|warning|info)'

host-compiler-unsupported:
  fix:
    - 'CUDA {toolkit} supports GCC up to {newest_gcc}. Install such a g++ and name it in NVCC_CCBIN, or use a newer toolkit.'
    - 'Install a g++ that the toolkit supports and name it in NVCC_CCBIN, or use a newer toolkit.'
  rules:
    - match:
        - 'unsupported (GNU|clang|Microsoft Visual Studio|ICC|pgc\+\+|NVC\+\+|GCC) (version|configuration|compiler)'
        - 'Host compiler targets unsupported OS|host compiler .{0,40}is not supported|libc\+\+ is not supported on x86'
        - 'is greater than the maximum required version by CUDA|STL1002: Unexpected compiler version'
        - '(gcc|clang) versions? (later|greater) than [\d.]+ (are|is) not supported'
    - fix: "The host's C or C++ headers are newer than the toolkit can parse. Use a newer toolkit, or an older g++ and glibc through NVCC_CCBIN."
      match:
        - 'mathcalls\.h\(\d+\): error: exception|exception specification is incompatible with that of previous function "(sinpi|cospi|rsqrt)f?"'
        - '/c\+\+/\S+:\d+:\d+: error: parameter packs not expanded'
        - '(identifier "|type name \W{1,3})(_Float(16|32|64|128)x?|__float128|__bf16|__builtin_(ia32_\w+|dynamic_object_size|is_constant_evaluated|operator_new)|__is_(array|pointer|function|reference|object|const)|__(Float|SVFloat|SVBool)\w+_t)("\sis\sundefined|\W{1,3}$)'
        - '/bits/floatn(-common)?\.h\(\d+\): error'
        - '/(include/c\+\+/[\d.]+|include/g\+\+-v\d+)/(type_traits|x86_64[\w-]*/bits/c\+\+config\.h)\(\d+\): error: (type name is not allowed|identifier "__|user-defined literal|expected)'
        - '/lib/gcc/.*intrin\.h\(\d+\): error'

toolkit-api-removed:
  fix:
    - "This toolkit no longer has '{1}'. Port the code to its replacement under #if CUDART_VERSION, or use an older toolkit."
    - 'This toolkit has removed or changed the API. Port the code under #if CUDART_VERSION, or use an older toolkit.'
  rules:
    - fix: "CUDA 13 removed '{1}' from cudaDeviceProp. Ask cudaDeviceGetAttribute instead."
      match:
        - 'no member (?:named )?\W{1,3}(clockRate|memoryClockRate|computeMode|deviceOverlap|kernelExecTimeoutEnabled|maxTexture1DLinear|singleToDoublePrecisionPerfRatio|cooperativeMultiDeviceLaunch)\b'
        - '(\w+)\W{1,4} is not a member of \W{1,3}cudaDeviceProp'
    - fix: 'CUDA 12 removed texture and surface references. Use texture objects (cudaCreateTextureObject), or CUDA 11.'
      match:
        - '\W(texture|surface)\W{0,3} (is not a template|does not name a type)|no template named \W(texture|surface)\W'
        - 'no instance of overloaded function "tex(1Dfetch|[123]D)"'
        - '\W(cuda(Bind|Unbind)(Texture|Surface)\w*|textureReference|surfaceReference|cudaGetTextureReference)\W{1,3} (is undefined|was not declared|does not name|has not been declared|undeclared)'
    - fix: 'The toolkit has only NVTX 3 now. Include <nvtx3/nvToolsExt.h>, and link CUDA::nvtx3 instead of nvToolsExt.'
      match: '[^/]nvToolsExt\w*\.h\W{1,3}(No such file|file not found)|cannot find -lnvToolsExt|CUDA::nvToolsExt|Failed to find nvToolsExt'
    - fix: 'The warp functions without a mask are gone from sm_70 on. Use the _sync forms.'
      match: 'identifier "__(shfl(_up|_down|_xor)?|ballot|any|all)" is undefined|Instruction .(shfl|vote). without .\.sync.'
      rank: root
    - match:
        - '\W(cudaThread(?:Synchronize|Exit|SetLimit|GetLimit|SetCacheConfig)|cudaLaunchCooperativeKernelMultiDevice|cudaProfilerInitialize|cusparse[SDCZX](?:csr|hyb|gtsv|gemmi|gthr|sctr|axpyi|doti|dense2|csc2)\w*|cusparse(?:Create|Destroy)?(?:SolveAnalysisInfo|HybMat|Csrsv2Info|Csrgemm2Info|Csrsm2Info)\w*|csr(?:sv|sm|gemm)2Info_t|CUSPARSE_(?:MV_ALG_DEFAULT|MM_ALG_DEFAULT|CSRMV_ALG\d|CSRMM_ALG\d|COOMM_ALG\d|COOMV_ALG)|CUFFT_(?:INCOMPLETE_PARAMETER_LIST|PARSE_ERROR|LICENSE_ERROR)|CUDNN_CONVOLUTION_\w+_(?:PREFER_FASTEST|SPECIFY_WORKSPACE_LIMIT|NO_WORKSPACE)|cudnnGetConvolution\w+Algorithm|CU_TARGET_COMPUTE_[123]\d|nppiGraphcut\w*|NppiGraphcutState|PFN_cu\w+)\W{1,3} (?:is undefined|was not declared|does not name|has not been declared|undeclared)'
        - 'undeclared identifier \W(cudaThreadSynchronize|cudaBindTexture\w*|cusparse[SDCZ]csr\w+)'
        - '(?:namespace "(?:cub|thrust)[\w:]*" has no member(?: class)? ")(Sum|Max|Min|Equality|TransformInputIterator|CountingInputIterator|ConstantInputIterator|CTA_SYNC|LaneId|identity|unary_function|binary_function|not1|not2|null_type|result_of)"'
        - '\W(unary_function|binary_function|identity|TransformInputIterator|CountingInputIterator)\W{1,3} (?:is not a member of|in namespace) \W{1,3}(?:thrust|cub)'
        - 'cudaPointerAttributes\W{1,3} has no member (?:named )?\W{1,3}(memoryType|isManaged)'
        - '(?:too few arguments to function|no matching function for call to) .*\b(cuCtxCreate\w*|cudaMemAdvise|cudaMemPrefetchAsync|cudaGraph(?:GetEdges|AddDependencies|NodeGetDepend\w+)|cudaStreamGetCaptureInfo)'
        - '(?:no suitable constructor exists to convert|could not convert|cannot convert|no viable conversion) .*\bint\b.*cudaMemLocation|cannot convert .*CUctxCreateParams'
        - '(?:cannot find -l|CUDA_)(cublas_device|nppi|nppicom)(?:_LIBRARY|\b)|\W(dynlink_nvcuvid\.h|math_functions\.hpp|sm_1[123]_\w+\.h)\W{1,3}No such file'

wrong-toolkit:
  fix: 'The build mixes two toolkits. Make it call $CUDACXX and use $CUDA_HOME, and remove objects and caches that another toolkit made.'
  rules:
    - match:
        - 'CUDA compiler and CUDA toolkit headers are incompatible'
        - 'nvlink (fatal|error)\s*: Input file .* newer than toolkit'
        - 'FindCUDA says CUDA version is .* but the CUDA headers say'
        - 'ptxas .*\.ptx, line \d+; fatal\s*: Unsupported \.version'
