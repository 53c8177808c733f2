# Parts of patterns. %NAME% stands for one in the files beside this one, and in the words above it.

# Subjects and what is said of them, as words of their own: no part of a path, a file's name or an identifier.
card: '(?:^|[\s(\[''"`])(?:CUDA|GPUs?|NVIDIA)(?:$|[\s,:;!)\]''"`]|\.$|\.\s)'
library_word: '(?:^|[\s(\[''"`])(?:lib)?(?:%library_name%|cudart|TensorRT|NPP|cuML|cuDF|NVML)(?:$|[\s,:;!)\]''"`]|\.$|\.\s)'
absent: '(?:%not_found%|%not_find%|\bmissing\b|\babsent\b|does(?: not|n.t) exist|\bnot present)'
too_old: '(?:too (?:old|low)|out(?:dated| of date)|older than|(?:lower|less) than (?:the )?(?:required|minimum)|\b(?:upgrade|update) (?:your|the|to)\b|\bat least \d|minimum (?:\w+ )?version)'
unable: '(?:(?:could|can)(?: ?not|n.t)|can.t|unable to|fail(?:ed|s|ure)? to|error (?:while|during|in|on))'
not: '(?:\b(?:no|not|never)\b|n.t\b)'
code_or_path: '\.(?:c|cu|cpp|cc|cxx|h|hpp|cuh)(?::\d+:\d+|\(\d+\)) ?: |satisfies the requirement|No module named|^\s*(?:g?make|ninja)\W'
# A file of one of CUDA's libraries, on Linux or Windows.
library_file: 'lib%library%(?:[\w.+-]*\w)?|%library%[\w-]*\.(?:dll|lib|so(?:\.\d+)*)\b'
library: 'cu(?:da(?:rt|devrt)?|blas(?:Lt)?|dnn|fftw?|rand|solver(?:Mg)?|sparse(?:Lt)?|pti|tensor(?:net)?|statevec|densitymat|file|dss|libos|quantum)|nv(?:rtc|JitLink|jpeg|shmem|ToolsExt|vm|infer|onnxparser|cuvid|cuda|idia-ml|idia-ptxjitcompiler|ml|fatbin|comp)|nccl|npp[a-z]*'
# What people call one in a sentence.
library_name: 'cu(?:BLAS(?:Lt)?|SOLVER|SPARSE(?:Lt)?|FFT|RAND|DNN|TENSOR(?:Net)?|StateVec|Quantum|DSS|PTI)|NCCL|NVRTC|nvJitLink|NVSHMEM'
header: '(?:cu(?:da|blas|dnn|fft|rand|solver|sparse|pti|tensor|statevec|file|Complex)\w*|nccl|npp\w*|nvrtc|nvml|nvJitLink|nvjpeg|nvshmem\w*|nvtx3/\w+|crt/\w+|vector_(?:types|functions)|driver_types|builtin_types|device_launch_parameters|cooperative_groups|mma|helper_(?:cuda|functions|math)|NvInfer\w*|thrust/[\w/]+|cub/[\w/]+)\.(?:h|cuh)|nv/target|cuda/std/\w+'
toolkit: '(?:NVIDIA )?(?:CUDA[-\s_]?(?:toolkit|compiler|SDK)?|nvcc)'
gpu: '(?:(?:visible|accessible|active|working|eligible|usable|available|compatible|supported|suitable|capable|valid|physical|CUDA[-\s]?(?:capable|enabled)?|NVIDIA) ?)*(?:GPUs?|(?:CUDA|GPU)(?:[-\s](?:capable|enabled))? devices?)'
generation: 'Kepler|Maxwell|Pascal|Volta|Turing|Ampere|Ada(?: Lovelace)?|Hopper|Blackwell'
capability: '(?:compute[-\s_]capabilit(?:y|ies)|(?:CUDA|GPU|device|with) (?:capability|arch(?:itecture)?s?)|\bsm_?|\bcc|\bcompute_)'
or_newer: '(?:\s?\+\B| (?:or|and) (?:newer|later|above|higher|greater|up|more recent))'
compiler_part: 'cicc|ptxas|cudafe\+\+|nvlink|fatbinary|nvcc|cc1plus|cc1|f951|fort[12]|nvcpfe|nvdd|nvvmd|llc|opt|lto1'
not_found: '(?:(?:was|were|is|are|could|can)(?: ?not|n.t) (?:be |able to be )?|not )(?:found|located|installed|detected)'
not_find: '(?:(?:could|can|did|does)(?: ?not|n.t)|can.t|unable to|failed to) (?:find|locate|detect)'
# A library's number for a failed allocation, and for a card that lacks a feature.
allocation_status: '\b(?:cuBLAS(?:Lt)?%status_is%3|cu(?:FFT|SOLVER|SPARSE)%status_is%2|cuRAND%status_is%102)\b'
feature_status: '\b(?:cuBLAS(?:Lt)?%status_is%8|cu(?:SOLVER|SPARSE)%status_is%4|cuRAND%status_is%204)\b'
status_is: ' (?:error|failure|status)(?: code)?[\s:=(]{1,3}'
# The words between two that belong to one statement.
near: '[^?!\n]{0,100}'
version: '\d\d?(?:\.\d+)*'
