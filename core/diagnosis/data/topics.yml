# The last resort: a line of the error that ended the run names a subject (`match`), and says something of it (`with`),
# in any order. Compilers' errors and paths name many subjects by the way, so `%code_or_path%` rules them out.

out-of-memory:
  rules:
    - rank: topic
      match: '%card%|\bVRAM\b|BFC\s?(Arena|Allocator)|\brmm\b|(?-i:cu(da)?M(em)?[aA]lloc)'
      with: '\bOOM\b|out\W?of\W?mem|memory.*exhaust|exhaust.*memory|bad_alloc|(insufficient|not enough|%unable%\W+(\w+ )?alloc\w*)\b.*\b(memory|buffer|bytes|[KMG]i?B)\b|(?-i:cu(da)?M(em)?[aA]lloc)\w*\W+failed'
      unless: '%code_or_path%|host|pinned|\bCPU|shared mem|invalid|not supported|\?'

gpu-not-used:
  rules:
    - rank: topic
      match: '%card%|(CUDA|Tensorrt)ExecutionProvider'
      with: 'fall(s|ing|en)?\W?back|\bCPU\W?only|\bonly (the )?CPU|(%not%|\bwithout\b).*\b(built|compiled|enabled)\b|\b(built|compiled) without|\b(support|acceleration|offload\w*|backend)\b.*\b(disabled|unavailable|missing)|\b(no|without|lacks?) (CUDA|GPU) (support|acceleration|backend)|(using|run\w* on|executed (on|under)|\bto) (the )?CPU(\W*$|\.\s|Exec)|create \w+Provider|requires CUDA, which|\b(no registered|unknown|invalid|unsupported|unrecogni[sz]ed) (platform|backend|choice)|(device|platform|backend) \W?(GPU|CUDA)\W? is not (supported|available)'
      unless: '%code_or_path%|%capability%|architecture|tensor(s|\b)|\bcopy|convert|CUDA error'

driver-too-old:
  rules:
    - rank: topic
      match: '\bdrivers?\b.*(%card%|\bPTX\b)|(%card%|\bPTX\b).*\bdrivers?\b'
      with: '%too_old%|does not support|unsupported'
      unless: '%code_or_path%|driver (API |function )?(error|call)|compiler driver'

driver-broken:
  rules:
    - rank: topic
      match: '\bdrivers?\b.*%card%|%card%.*\bdrivers?\b|nvidia-smi|/dev/nvidia\w|\bnvidia[-_](uvm|drm|modeset)\b'
      with: '%unable%\W+(\w+ )?(load|init|communicate|open|insert)|not (\w+ )?(loaded|running|working)|mismatch|corrupt'
      unless: '%code_or_path%|\.(so|dll)\b|module image|PTX'

arch-not-set:
  rules:
    - rank: topic
      match: '(CUDA|GPU)\W.*\barch(itecture)?s?\b|CUDA\w*_ARCH\w*|compute[\s_]cap'
      with: '\b(empty|unset|not (been )?(set|specified|defined|given)|must be (set|specified|defined)|no (valid |\w+ )?arch)'
      unless: '%code_or_path%'

arch-feature-unsupported:
  rules:
    - rank: topic
      match: '\b(this|your|current|the|target) (CUDA )?(GPU|card|hardware)\b|%capability%|\b%generation%\b'
      with: '\b(too (old|low)|unsupported|not supported|(does|do)(n.t| not) support|no longer supported)'
      unless: '%code_or_path%|driver|toolkit|nvcc'

library-mismatch:
  rules:
    - rank: topic
      match: '%library_word%'
      with: 'mismatch|incompatib|not compatible|(different|wrong|unexpected|conflicting) version|(compiled|built) (with|against).*\b(but|loaded)|%too_old%'
      unless: '%code_or_path%'

library-missing:
  rules:
    - rank: topic
      match: '%library_word%|%card%.*\b(librar(y|ies)|DLLs?|headers?)\b|\b(librar(y|ies)|DLLs?|headers?)\b.*%card%'
      with: '%absent%|%unable%\W+(\w+ )?(load|open|import|link)|error (while )?(load|open)ing|not (\w+ )?(loaded|linked|available)|unavailable'
      unless: '%code_or_path%|algorithm|engine|plugin|\bplan\b|symbol|entry point'
    - rank: topic
      match: '\b%library_file%'
      with: 'No rule to make target|missing and no known rule|No such file|does not exist|dlopen|LoadLibrary'
      unless: 'libnccl-(net|tuner|profiler)|plugin|\.(c|cc|cpp|cu|o)\b\W*No such'

toolkit-not-found:
  rules:
    - rank: topic
      match: '(^|[\s''"`])nvcc\b|\bCUDA[\s_]?(toolkit|compiler|SDK|install\w*|home|path|root|dir)\w*'
      with: '%absent%|\bnot (set|defined|specified|in (your |the )?\W?PATH)|No such file|is required|must be (set|installed)'
      unless: '%code_or_path%|\bnvcc (fatal|error|warning)|No CUDA runtime is found'

no-device:
  rules:
    - rank: topic
      match: '(^|[\s(\[''"])(GPUs?|(CUDA|NVIDIA|graphics)\W(\w+\W)?(devices?|cards?))($|[\s.,!(''"])'
      with: '%absent%|\b(found|detected|have|has) (0|no|zero)\b|\b(none|no \w+( \w+)?) (is |are |was |were )?(available|found|detected|visible)|%unable%\W+(\w+ )?(initiali[sz]e|access|open|select|enumerate|get)\b[\w\s-]{0,20}\b(GPU|device|card)s?\W*($|\.)'
      unless: '%code_or_path%|kernel|librar|module|attribute|tensor|memory|\bfile\b|detection|Computing Toolkit'

toolkit-too-old:
  rules:
    - rank: topic
      match: '\b%toolkit%\b'
      with: '%too_old%'
      unless: '%code_or_path%|driver|%capability%|\b(gcc|g\+\+|clang|CMake|Python|MSVC|Visual)\b'

host-compiler-unsupported:
  rules:
    - rank: topic
      match: '\b(gcc|g\+\+|clang|MSVC|Visual Studio|host compiler)\b.*\b(CUDA|nvcc)\b|\b(CUDA|nvcc)\b.*\b(gcc|g\+\+|clang|MSVC|Visual Studio|host compiler)\b'
      with: 'unsupported|not supported|(does|do)(n.t| not) support|incompatib|not compatible|too (new|recent|high)|(greater|newer|later) than'
      unless: '%code_or_path%|option|flag'
    - rank: topic
      match: '/include/(crt/)?(math|common|device)_functions\w*\.h(pp)?\(\d+\): error|/include/c\+\+/[\w./]+\(\d+\): error: (class|namespace|incomplete)'

library-call-failed:
  rules:
    - rank: topic
      match: '%library_word%|(?-i:\b(cublas|cusolver|cusparse|cufft|curand|cudnn|cutensor|nccl)[A-Z]\w+)'
      with: '\b(fail(s|ed|ure)?|unsuccessful|returned|exception)\b|%unable%'
      unless: '%code_or_path%|CMake|Import|Module|\b(INFO|version|test\w*|build\w*|compil\w+|install\w*|download\w*)\b'
