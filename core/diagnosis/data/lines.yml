# What a line is, apart from any cause. Each mark has a `match`, and may have an `unless`.

# What Markdown, GitHub Actions, Docker, CTest, MSBuild, mpirun, torchrun and vLLM put before a line. No other pattern
# sees it.
prefix:
  - '>(\s|$)|\d{4}-\d\d-\d\dT[\d:.]+Z\s|#\d+\s\d+\.\d+\s|\d+:\s|\s*\d+>|\[\d+,\d+\]<std\w+>:|\[rank\d+\]:\s?'
  - '\(\w+\spid=\d+\)\s|ERROR\s\d\d-\d\d\s[\d:]+\s\[?\w+\.py:\d+\]\s?|[a-z][\w.-]*[-_]\d+\s+\|\s'

# Only mentions an error, and matches no rule: source code, advice, and the names of tests.
quotation:
  match:
    - '^\s*\d+\s\|\s|^\s*(\xE2\x94\x82)\s+(\xE2\x9D\xB1\s+)?\d+\s'
    - '^\s*(-*>)?\s*(\d+\s+)?(raise\s|case\s\w+:|#\s*(if|ifdef|define|error)\b|//|except\s|(else\s)?if\s?\(.*[=!]=)'
    - '^\[\s*(RUN|OK|FAILED|SKIPPED|DISABLED|-+)\s*\]'
    - '^\s*(\d+/\d+\s+Test\s+#\d+:|Start\s+\d+:)'
    - '\.py::\S+ (PASSED|SKIPPED|XFAIL)|^(SKIPPED|XFAIL)\s|\.\.\. skipped \W'
    - 'Compile with .TORCH_USE_CUDA_DSA|Device-side assertions? (were|tracking was)|device-side assertions\.$'
    - '\bwarning( #[\w-]+)?\s?: .*(is deprecated|not handled in switch)'
    - '^\W*(E )?Search for .cudaError\w+. in|\bIf you (encounter|see|get|experience|run into)\b|this is not an? (failure|error)|TF-TRT Warning|Unable to register cu\w+ factory'

# The program went on after it.
warning:
  match:
    - 'warning( #[\w-]+| [A-Z]+\d+| \(\w+\))?\s*:|(?-i:\bWARN(ING)?\b|\[W[\d\s\]:]|NCCL INFO|^W\d{4}\s)|\[warn(ing)?\]|level=warn|CMake Warning'
    - '(?-i:\s[WI]\s)\S+\.(cc|h):\d+\]'
    - '^\s*--\s[A-Z]'
    # TensorFlow and XLA log these as errors, and go on.
    - 'failed call to cuInit|cuda_(driver|executor)\.cc:\d+\] failed to alloc'
  unless: '^[^:]*(Error|Exception):|\b(error|fatal)\s*(C\d+)?:.*warn|^\s*-- unsupported'
# A warning that only tells how a build is set up.
status:
  match: '^\s*--\s'
# Its words follow on the next line, or on lines that are indented further.
warning-heading:
  match: 'Warning:\s*$|CMake Warning.*:\s*$'

# The errors, from the one that says most to the one that says least. This one is from a compiler, linker or test.
placed-error:
  match:
    - '[\w.]+(:\d+(:\d+)?|\(\d+(,\d+)?\))\s?: (fatal |catastrophic |internal |internal compiler )?error\b'
    - '\b(nvcc|ptxas|nvlink|fatbinary)\b.*\b(fatal|error)\s+:|\bcc1\w*: (fatal )?error|\berror (C|LNK)\d{4}'
    - '^\s*CMake Error|undefined reference to|: multiple definition of|\bld(\.\w+)?: (error: |cannot find)'
    - ': Failure$|^E\s{3}|: FAILED:$|^(NVFORTRAN|NVC\+\+)-[SF]-'
exception:
  match:
    - '(^|[\s\]|>`])(?-i:[\w.]*\w(Error|Exception)|Exception)(:\s|:?$)'
    - '^\s*what\(\):|panicked at|\bCheck failed: |: Assertion .* failed\.$|amrex::Abort::'
other-error:
  match:
    - '(^|[\s:\[]|\x1B\[[\d;]*m)(?-i:[Ee]rror|ERROR|[Ff]atal|FATAL)( #[\w-]+)?\s*:'
    - ': (command )?not found$|Segmentation fault|^g?make(\[\d+\])?: \S+: No such file|: No module named'
  unless: 'Last error:$|error\s*:\s*(0|none|no error)\s*$'
# Repeats that something inside has failed.
echo:
  match:
    - '^\s*(g?make|mingw32-make).*\*\*\*|^\s*ninja: build stopped|\berror MSB\d+|collect2: error'
    - 'error: (subprocess-exited-with-error|metadata-generation-failed|legacy-install-failure|failed-wheel-build)'
    - 'ERROR: (Failed building|Could not build|Failed to build|Command errored out)|error: command \W.* failed'
    - 'CalledProcessError|Error (compiling objects for|building) extension|ChildFailedError|ProcessRaisedException'
    - 'Engine (core|process) .*failed|BuildError|BackendCompilerFailed|CMake Error at \S+_generated_'

# An error that a warning about the card can explain.
gpu-error:
  match:
    - '(?-i:Error|ERROR|error|Exception)\b.*:.*(\b(CUDA|GPUs?|cuDNN|cuBLAS|NCCL|accelerator)\b|device ordinal)'
    - '\b(CUDA|GPU) (error|failure)|assert .*(cuda\.is_available|device_count|gpu)'
  unless: '(ModuleNotFound|FileNotFound|Attribute|Type|Name|Key|Syntax)Error|No module named|[\w.]+(:\d+|\(\d+\)): (fatal )?error|CalledProcessError|error: command'

# A compiler has run out of the host's memory.
killed:
  match: 'died due to signal 9|Killed|signal 9\b|(Error |code=)137\b|out of (heap |dynamic )?(memory|space)|memory exhausted|Memory allocation failure|bad_alloc'

# Python quotes the source on the next line.
frame:
  match: '^\s*File "[^"]*", line \d+'
# pytest and IPython quote whole functions between the start and the end.
listing-start:
  match: '^_{2,} .* _{2,}$|Traceback \(most recent call last\)\s*$'
listing:
  match: '^(\s{2}|\s*-*>\s*\d+\s|\s+\d+\s)'
listing-end:
  match: '^-+ Captured|^={3,}|^(?-i:[\w.]*(Error|Exception)):'

# What a test or a suite prints before it passes is no cause.
test-start:
  match: '\[ RUN\s{6}\]'
test-pass:
  match: '\[\s{7}OK \]'
suite-start:
  match: '^\s*Test project |= test session starts ='
suite-pass:
  match:
    - '^\s*100% tests passed|^All tests passed \(|\[doctest\] Status: SUCCESS|^test result: ok\.|^OK \(skipped=\d+\)$'
    - '^=*\s*\d+ passed(, \d+ (skipped|deselected|xfailed|xpassed|warnings?|rerun))* in [\d.]+\s?s'
# The warnings before it did no harm.
command-pass:
  match:
    - '\[\s+PASSED\s+\] \d+ tests?|^(?-i:OK)$|^(Result = PASS|Test passed|All tests passed|Build succeeded)'
    - '^\s*Successfully (installed|built) |\[100%\] Built target'
    - '^(Total wall time: |GROMACS reminds you|AMReX \(.*\) finalized|\s*JOB DONE\.)'
# No later pass undoes it.
failure:
  match:
    - '^=+ (Invalid|ERROR SUMMARY: [1-9]|Error:)|^\[\s+FAILED\s+\]|^\d+% tests passed, [1-9]'
    - '^=*\s*\d+ (failed|errors?)\b.* in [\d.]+\s?s|^(g?make).*\*\*\*|^ninja: build stopped|core dumped'

# Who reads the log.
python:
  match: '(site|dist)-packages[/\\]|Traceback \(most recent call last\)|^\W*(?-i:\w+(\.\w+)*Error): |\.pyx?", line \d+|/compile-ptx-src-|/tmp\w{8}\.ptx'
build:
  match:
    - 'Building (CUDA|CXX|C|NVCC) |\bnvcc(\.exe)?"? (-|fatal|error|warning)|^\s*g?make(\[\d+\])?: |ninja: build|CMake (Error|Warning)'
    - 'setup\.py|Building wheel|cpp_extension\.py|running build_ext'
windows:
  match: '\b[A-Z]:[\\/]\w|\.(dll|exe|vcxproj|pyd)\b|WinError|\b(C|LNK|MSB)\d{4}:|Visual Studio|\bMSVC\b'
# What the log shows of the machine. nvidia-smi's "CUDA Version" is the driver's, and no toolkit.
toolkit:
  match:
    - 'compilation tools, release (\d+\.\d)\b|CUDA compiler identification is NVIDIA (\d+\.\d)\b'
    - '[/\\]cuda[-/\\]v?((?:9|1\d)\.\d)\b|cuda_nvcc-(\d+\.\d)\b|\bCUDA (\d+\.\d)\.targets'
    - 'Found CUDA(?:Toolkit)?: .*version "(\d+\.\d)\b'
  unless: '_core[/\\]include[/\\]cupy'
driver:
  match: 'Driver Version\s*: (\d{3}\.\d+(?:\.\d+)?)'
gpu:
  match: 'with CUDA capability (sm_\d+)|is of cuda capability (\d+\.\d)|Device \d: .*, compute capability (\d+\.\d)'
