compiler-crashed:
  fix:
    - 'The compiler itself crashed on this file, with CUDA {toolkit}. Try another toolkit or a lower optimisation level, and report the file to the makers of the compiler.'
    - 'The compiler itself crashed on this file. Try another toolkit or a lower optimisation level, and report the file to the makers of the compiler.'
  rules:
    - fix: 'The compiler was killed or ran out of memory, as happens when many run at once. Build with fewer jobs (-j, MAX_JOBS, CMAKE_BUILD_PARALLEL_LEVEL) or for fewer targets, or give the machine more memory.'
      match:
        - '\W%compiler_part%\W{1,3} died due to signal 9\b|Killed signal terminated program|internal compiler error: Killed'
        - '\bKilled\s+.*\b(cicc|ptxas|cudafe\+\+|nvcc)\b|unable to execute command: Killed|\.cu\.o\] (Killed|Error 137)|^FAILED: \[code=137\] \S+\.o\b|^Killed CMake Error at \S+_generated_'
        - '(ptxas|nvlink|nvcc).*(Memory allocation failure|heap memory may be exhausted)|catastrophic error: out of memory'
        - 'cc1(plus)?: out of memory|virtual memory exhausted|LLVM ERROR: out of memory|compiler is out of heap space|(NVRTC|NVVM)_ERROR_OUT_OF_MEMORY'
    - fix:
        - 'A part of nvcc crashed. With CUDA {toolkit}, that is often a Visual Studio that is too new, or a prompt for x86: use the x64 Native Tools prompt and an older toolset, or a newer toolkit.'
        - 'A part of nvcc crashed. That is often a Visual Studio that is too new for the toolkit, or a prompt for x86: use the x64 Native Tools prompt and an older toolset, or a newer toolkit.'
      gives_way_to: host-compiler-unsupported
      match: '\W%compiler_part%\W{1,3} died with status'
    - match:
        - '\W%compiler_part%\W{1,3} (died due to signal|core dumped)|\b%compiler_part% TERMINATED by signal'
        - 'internal compiler error|Internal Compiler Error \(codegen\)|fatal error C1001|Please submit a full bug report|NVRTC_ERROR_INTERNAL_ERROR'
        - '\(\d+\): (catastrophic error: )?internal error|ptxas.*(Internal error|\(C7907\))|nvlink.*internal error'
        - '(clang|frontend|ptxas|cicc) command failed (due to signal|with exit code 13\d)|PLEASE submit a bug report to \S+llvm'
        - '(Segmentation fault|Aborted)( \(core dumped\))?\s+.*\b(cicc|ptxas|cudafe\+\+)\b'
        - '\.o(bj)?\] (Segmentation fault|Error 139)|^FAILED: \[code=139\] \S+\.o\b|^Segmentation fault.* CMake Error at \S+_generated_'
        - 'ptxas\W{0,2} (failed|exited) with (non-zero )?(error|exit) code:? (-?11|139|-6|134)\b'
      unless: 'signal (1|2|15)\b'  # somebody stopped the build

host-compiler-unsupported:
  fix:
    - windows: 'This Visual Studio does not suit CUDA {toolkit}. Use a newer toolkit, or install an older MSVC toolset and choose it with "vcvarsall.bat x64 -vcvars_ver=".'
    - windows: 'This Visual Studio does not suit the toolkit. Use a newer toolkit, or install an older MSVC toolset and choose it with "vcvarsall.bat x64 -vcvars_ver=".'
    - 'CUDA {toolkit} supports GCC up to {newest_gcc}. Install such a g++ and name it in NVCC_CCBIN, or use a newer toolkit.'
    - 'Install a g++ that the toolkit supports and name it in NVCC_CCBIN, or use a newer toolkit.'
  rules:
    - fix: "Visual Studio's C++ library asks for CUDA {1} or newer. Install such a toolkit, or an older MSVC toolset."
      match: 'STL1002: Unexpected compiler version, expected CUDA ([\d.]+\d)'
    - fix: 'The toolkit does not support this Clang. Name an older clang++, or a g++, in NVCC_CCBIN, or use a newer toolkit.'
      match:
        - 'unsupported (\w+ )?clang version|clang versions? (later|greater) than [\d.]+ (are|is) not supported'
        - 'libc\+\+ is not supported on x86|host compiler \(.(Apple )?clang.\) is not supported'
    - fix: "nvcc needs Visual Studio's 64-bit cl.exe. Install the C++ build tools, and build in the x64 Native Tools prompt."
      match:
        - 'Cannot find compiler \Wcl(\.exe)?\W in PATH|Could not set up the environment for Microsoft Visual Studio'
        - '_intrinsics\.hpp\(\d+\): error\s?: asm operand type size\(8\)'
        - 'nvcc cannot find a supported (cl version|version of Microsoft Visual Studio)'
    - match:
        - 'unsupported (GNU|Microsoft Visual Studio|ICC|Intel ICX|xlC|pgc\+\+|NVC\+\+|NVHPC|GCC) (version|configuration|compiler)'
        - 'Host compiler targets unsupported OS|host compiler .{0,40}is not supported|Unsupported host compiler'
        - '(not|no longer) supported as a host compiler|!!! UNSUPPORTED COMPILER !!!'
        - 'than the m(ax|in)imum required version by CUDA|STL1002: Unexpected compiler version'
        - 'gcc (versions? (later|greater) than [\d.]+|[\d.]+ and up) (are|is) not supported'
        - '(nvcc|CUDA( [\d.]+)?) (does not support|is (not |in)compatible with) (the |your )?(host compiler|GCC|g\+\+|MSVC|Visual Studio)'
    - fix:
        - windows: "Visual Studio's headers are newer than the toolkit can parse. Use a newer toolkit, or an older MSVC toolset."
        - "The host's C or C++ headers are newer than the toolkit can parse. Use a newer toolkit, or an older g++ and glibc through NVCC_CCBIN."
      names: '_Float(16|32|64|128)x?|__float128|__ieee128|__bf16|__builtin_(ia32_\w+|aarch64_\w+|neon_\w+|dynamic_object_size|is_constant_evaluated|operator_(new|delete)|addressof)|__is_(array|pointer|function|reference|object|const|volatile|bounded_array|unbounded_array|member_\w+|invocable|nothrow_invocable)|__(Float|SVFloat|SVBool|Int|Uint)\d*(x\d+)?_t|__reference_\w+_from_temporary|__type_pack_element'
      match:
        - 'mathcalls\.h\(\d+\): error: exception|exception specification is incompatible with that of previous function "(sinpi|cospi|rsqrt)f?"'
        - '/c\+\+/\S+:\d+:\d+: error: parameter packs not expanded|std_function\.h.*parameter packs not expanded'
        - 'type name \W{1,3}(_Float(16|32|64|128)x?|__float128|__bf16)\W'
        - '/bits/floatn(-common)?\.h\(\d+\): error|/bits/math-vector\.h\(\d+\): error'
        - '/(include/c\+\+/[\d.]+|include/g\+\+-v\d+)/(type_traits|x86_64[\w-]*/bits/c\+\+config\.h)\(\d+\): error: (type name is not allowed|identifier "__|user-defined literal|expected)'
        - '/lib/gcc/.*intrin\.h\(\d+\): error|/c\+\+/[\d.]+/tuple:\d+:\d+: error: (mismatched argument pack|wrong number of template)'
        - '/usr/include/(\w+/)*(stdio|stdlib|string)\.h\(\d+\): error: attribute "__malloc__" does not take arguments'
        - 'MSVC[/\\].*[/\\]include[/\\](type_traits|xutility|yvals_core\.h|vcruntime\w*\.h)\(\d+\): error: (expected|expression must have|first parameter of allocation|invalid redeclaration)'
