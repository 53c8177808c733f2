wrong-toolkit:
  fix:
    - cell: 'The build mixes two toolkits. Make it call $CUDACXX and use $CUDA_HOME, and remove objects and caches that another toolkit made.'
    - 'The build mixes two toolkits. Point PATH and CUDA_HOME at the same one, and build again in an empty folder.'
  rules:
    - fix:
        - "PyTorch builds extensions only with its own major version of CUDA, and the nvcc that it found is {1}. Point CUDA_HOME and PATH at a toolkit of the version in torch.version.cuda, or install a PyTorch that was built for {1}."
        - "PyTorch builds extensions only with its own version of CUDA. Point CUDA_HOME and PATH at a toolkit of the version in torch.version.cuda, or install a PyTorch that was built for your toolkit."
      match:
        - 'detected CUDA version \((?:([\d.]+)|%s)\) mismatches the version'
        - 'version of Cuda that does not match the version used to compile|Installed CUDA version ([\d.]+) does not match the version'
    - match:
        - 'CUDA compiler and CUDA toolkit headers are incompatible|Found two conflicting CUDA (versions|installs)'
        - 'nvlink (fatal|error)\s*: (Input file .* (newer than toolkit|ABI version .* is incompatible)|Object .* has cuda-api-version)'
        - 'FindCUDA says CUDA version is .* but the CUDA headers say|Could NOT find CUDA\w*: Found unsuitable version .* required is exact'
        - 'ptxas .*\.ptx, line \d+; fatal\s*: Unsupported \.version'
        - 'version of CUB in your include path is not compatible|macro "__cudaLaunch" (passed|requires) \d arguments'
        - 'fatbinary fatal\s*: Unknown option|nvcc.* version .* (does not match|differs from) .*(CUDA|toolkit|header)'

toolkit-too-old:
  fix:
    - "CUDA {toolkit} does not have '{1}', which came with CUDA {release} or later. Use a newer toolkit, or a release of the code that supports yours."
    - "'{1}' came with CUDA {release} or later, and this toolkit lacks it. Use a newer toolkit (\"nvcc --version\" shows which one is on the PATH), or a release of the code that supports yours."
    - 'The code needs a newer toolkit than CUDA {toolkit}. Install one and put it first on the PATH, or use an older release of the code.'
    - 'The code needs a newer toolkit than the one that it found. Install one and put it first on the PATH, or use an older release of the code.'
  rules:
    - {release: '9.0', match: 'Value \W(c\+\+14)\W is not defined for option \Wstd'}
    - {release: '10.2', match: 'nvcc fatal\s*: Unknown option \W+(generate-dependencies-with-compile|forward-unknown-to-host-compiler|extended-lambda|MM?D)\W'}
    - {release: '11.0', match: 'Value \W(c\+\+17)\W is not defined for option \Wstd|nvcc fatal\s*: Unknown option \W+(allow-unsupported-compiler)\W'}
    - {release: '11.2', match: 'nvcc fatal\s*: Unknown option \W+(threads|t\d*|diag-suppress|display-error-number)\W'}
    - {release: '11.6', match: 'Value \W(native|all|all-major)\W is not defined for option \Wgpu-architecture'}
    - {release: '12.0', match: 'Value \W(c\+\+20)\W is not defined for option \Wstd'}
    - {release: '12.1', match: 'nvcc fatal\s*: Unknown option \W+(split-compile)\W'}
    - {release: '12.8', match: 'nvcc fatal\s*: Unknown option \W+(compress-mode|static-global-template-stub|device-entity-has-hidden-visibility)\W'}
    - fix:
        - 'The code needs CUDA {1} or newer, and found CUDA {toolkit}. Install such a toolkit and put it first on the PATH, or use an older release of the code.'
        - 'The code needs CUDA {1} or newer. Install such a toolkit and put it first on the PATH, or use an older release of the code.'
      gives_way_to: [driver-too-old, toolkit-not-found]
      match:
        - '(?:requires?|needs?|only supported (?:on|with|for)|only supports?) (?:a |the )?%toolkit%(?: version)?\s?v?(%version%)%or_newer%'
        - '(?:requires?|needs?) (?:a |the )?(?:%toolkit%(?: version)?\s?(?:>=?|of at least|at least)|(?:at least|a minimum of|minimum) %toolkit%(?: version)?)\s?v?(%version%)'
        - '\b%toolkit%(?: version)?\s?(?:>=\s?v?(%version%)|v?(%version%)%or_newer%) (?:is )?(?:required|needed)'
        - '\b%toolkit%(?: version)? (?:must|should|needs to|has to) be (?:at least|>=?|greater than(?: or equal to)?)\s?(%version%)'
        - '\b%toolkit% versions? (?:below|older than|less than|lower than|prior to|<)\s?(%version%) (?:are|is) (?:not|no longer) supported'
        - 'Could NOT find CUDA\w*: Found unsuitable version \S+ but required is(?: at(?: least "(%version%))?)?\s*(?:"|$)'
        - 'minimum (?:required |supported )?%toolkit% version (?:required )?is (%version%)'
        - '\b%toolkit%(?: version)?(?: \(?%version%\)?)? (?:is )?too (?:old|low)'
      unless: 'driver|capability|arch'
    - match:
        - 'requires PTX ISA \.version [\d.]+ or later|ptxas \S*tempfile\S*, line \d+; fatal\s*: Unsupported \.version'
        - 'Compiler not supported by Kokkos.*NVCC|Triton only support CUDA [\d.]+ or higher'

toolkit-not-found:
  fix:
    - cell: "The build does not find the cell's toolkit. Make it use $CUDACXX and $CUDA_HOME, and no fixed path such as /usr/local/cuda."
    - windows: 'No CUDA toolkit was found. Install it, set CUDA_PATH to its folder, and open a new prompt; the driver alone has no nvcc.'
    - 'No CUDA toolkit was found where the program looked. Install one (the driver and the runtime packages have no nvcc), put its bin folder on the PATH, and set CUDA_HOME to its folder.'
  rules:
    - fix: "Visual Studio lacks the toolkit's build files. Install the toolkit's Visual Studio Integration, or copy extras\\visual_studio_integration\\MSBuildExtensions into BuildCustomizations, or use the Ninja generator."
      match: 'No CUDA toolset found|imported project .*CUDA [\d.]+\.props.* was not found|The CUDA Toolkit (v\S* )?directory .* does not exist'
    - fix: "OpenMM does not find nvcc. Install a toolkit, and set OPENMM_CUDA_COMPILER to the path of its nvcc."
      gives_way_to: [arch-unknown-to-toolkit, host-compiler-unsupported]
      match: 'Error launching CUDA compiler: (32512|127)'
    - fix: 'XLA does not find the toolkit''s ptxas. Install the nvcc package that suits the framework, or set XLA_FLAGS=--xla_gpu_cuda_data_dir to the folder of a toolkit.'
      match: 'Couldn.t (invoke|get|find a suitable version of) (ptxas|nvlink)|Failed to launch ptxas|No PTX compilation provider is available'
    - rank: root
      match: 'clang\S*: error: cannot find CUDA installation'
    - gives_way_to: [toolkit-too-old, host-compiler-unsupported]
      match:
        - 'No CMAKE_CUDA_COMPILER could be found|CMAKE_CUDA_COMPILER-NOTFOUND|compiler set in environment variable CUDACXX|Couldn.t find CUDA library root'
        - 'Specify CUDA_TOOLKIT_ROOT_DIR|CUDA_TOOLKIT_ROOT_DIR not found|Could NOT find CUDA\w* \(missing:.*(NVCC_EXECUTABLE|ROOT_DIR|BIN_DIR)'
        - '\bnvcc(\.exe)?\W{0,2}(: ((command )?not found|No such file|cannot execute)| is not recognized| %not_found%)|(command not found|not found): nvcc'
        - 'No such file or directory: \W{1,2}[^\s]*\b(nvcc|ptxas)\W|nvcc\W failed: No such file|Command \Wnvcc\W not found|nvcc\S* is not a full path'
        - '%not_find% (the |an? |any |valid |working |local |installed )*\W?(nvcc|ptxas|%toolkit% (installation|install|path|root|home|directory)|CUDA[-\s_]?(toolkit|compiler|SDK)\b)'
        - '\b(CUDA[-\s_]?(toolkit|compiler|SDK|installation)|nvcc (binary|compiler|executable)|CUDA (\w+ )?(path|directory|folder)) %not_found%|\bnvcc (is )?not (in|on) (your |the )?\$?path|\bCUDA %not_found%(\s*$|[.,!]| on)|CUDA path could not be detected'
        - '\b(CUDA_(HOME|PATH|ROOT|TOOLKIT_PATH)|CUDAHOME)\W?( environment variable| env\w*)? (is not (set|defined)|not (set|defined|found)|does not exist|must be set|is None)'
        - 'No CUDA (toolkit|compiler|installation) (was )?(found|detected)|nvcc was not found|Your CUDA environment is invalid'
        - 'CUDA version [\d.]+ (is not available|was not found) in this installation|A CUDA toolkit matching the current driver version \(0'
        - 'Failed to (auto-detect|find) CUDA root|in get_cuda_bare_metal_version\s*$|name .bare_metal_version. is not defined|\b(cicc|cudafe\+\+|ptxas|fatbinary): (command )?not found'
      unless: '\(missing: CUDA_CUDART'
    # CMake says these when nvcc is not on the PATH, and also when it fails, which it then shows.
    - gives_way_to: [host-compiler-unsupported, arch-unknown-to-toolkit, wrong-toolkit, compiler-crashed, toolkit-too-old]
      fix:
        - cell: "CMake could not run nvcc. Make the build use $CUDACXX, and no fixed path such as /usr/local/cuda."
        - 'CMake could not run nvcc. Put the bin folder of the toolkit on the PATH, or pass its nvcc as -DCMAKE_CUDA_COMPILER, and configure again in an empty folder.'
      match: 'The CUDA compiler identification is unknown|Looking for a CUDA compiler - NOTFOUND|Failed to detect a default CUDA architecture'
