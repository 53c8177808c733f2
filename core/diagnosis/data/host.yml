hardware-fault:
  fix: 'The card or its link failed, not the code. Check "dmesg | grep Xid" and "nvidia-smi -q -d ECC,ROW_REMAPPER", then reset or replace it.'
  rules:
    - rank: root
      match:
        - '\bXid\b[^,]*\):? (46|48|62|63|64|74|79|92|94|95|110|119|120|136|140|143|149|154|155|156|158),'
        - '\bXid(:| error)? (46|48|62|63|64|74|79|92|94|95|110|119|120|136|140|143|149|154|155|156|158)\b'
        - 'fallen off the bus|GPU is lost|GPU_IS_LOST|GPU requires reset|NVML_ERROR_RESET_REQUIRED'
        - 'uncorrectable (double[-\s]bit |ECC |NVLink )+(\(ECC\) )?error|double[-\s]bit (ECC )?error'
        - 'cudaError(ECC|Nvlink)Uncorrectable|CUDA_ERROR_(ECC|NVLINK)_UNCORRECTABLE|\bERROR_ECC_UNCORRECTABLE'
        - 'over nvlink or a hardware error|cudaErrorContained|CUDA_ERROR_CONTAINED'
        - 'Unable to determine the device handle for GPU.*Unknown Error'
        - 'GPU \d+: FAULTY|row remap(ping|per)? (failure|error)|infoROM is corrupted'
      unless: '(errors?|failure occurred)\s*:\s*(0|no|n/a)\s*$'
    - match: 'CUDA (runtime |driver )?(error|failure)\W{1,3}(code\W{1,2})?(214|220)\b'

driver-broken:
  fix: "The host's driver is installed but does not work. Reboot, and if that does not help reinstall it; 'archgrid doctor' checks it."
  rules:
    - rank: root
      fix: "The driver's libraries and its kernel module differ, as after an upgrade. Reboot, or reload the nvidia modules."
      match:
        - 'Driver/library version mismatch|LIB_RM_VERSION_MISMATCH|NVMLError_LibRmVersionMismatch|NVRM: API mismatch'
        - 'SystemDriverMismatch|SYSTEM_DRIVER_MISMATCH|unsupported display driver / cuda driver combination'
        - 'kernel version \S+ does not match DSO version'
    - fix: 'A forward-compatibility libcuda is in use on a card that does not support it. Take cuda/compat off the library path, or upgrade the driver.'
      match: 'forward compatibility was attempted on non supported HW|CompatNotSupportedOnDevice|COMPAT_NOT_SUPPORTED_ON_DEVICE'
    - fix: 'On a host with NVSwitch, start nvidia-fabricmanager, of the same version as the driver.'
      match: 'fabric manager .* match with driver version|system not yet initialized|cudaErrorSystemNotReady|ERROR_SYSTEM_NOT_READY'
    - fix: "The toolkit's stub of libcuda was loaded. Take the stubs folder off LD_LIBRARY_PATH and the rpath."
      match: 'CUDA driver is a stub library|cudaErrorStubLibrary|ERROR_STUB_LIBRARY'
    - match:
        - "couldn.t communicate with the NVIDIA driver|Driver Not Loaded|NVML_ERROR_DRIVER_NOT_LOADED|NVMLError_DriverNotLoaded"
        - 'Failed to initialize NVML: (Unknown Error|GPU access blocked)|RmInitAdapter failed|rm_init_adapter failed'
        - 'modprobe: (ERROR|FATAL):.*nvidia'
        - '(cuInit|cudaGetDeviceCount|CUDA initiali[sz]ation|initiali[sz]e CUDA|ggml_cuda_init).*(unknown error|ERROR_UNKNOWN|cudaErrorUnknown|\b999\b)'
        - 'CUDA unknown error - this may be due to an incorrectly set up environment'
        - '(CUDA (runtime |driver )?(error|failure)|cudaGetDeviceCount returned|cuInit)\W{1,3}(code\W{1,2})?80[234]\b'
    - rank: symptom
      match: 'CUDA driver initialization failed'

driver-too-old:
  fix:
    - 'CUDA {toolkit} needs driver {full_driver} or newer for all its features, and the host has {driver}. Upgrade the driver, or use an older toolkit.'
    - 'CUDA {toolkit} needs driver {full_driver} or newer for all its features. Upgrade the driver, or use an older toolkit.'
    - 'Upgrade the driver, or build with a toolkit no newer than the "CUDA Version" that nvidia-smi shows.'
  rules:
    - fix:
        - 'The driver cannot compile PTX from CUDA {toolkit}. Build machine code for {gpu}, or upgrade the driver to {full_driver} or newer.'
        - 'The driver cannot compile PTX from so new a toolkit. Build machine code for the card, or upgrade the driver.'
      match:
        - 'PTX was compiled with an unsupported toolchain|UnsupportedPtxVersion|UNSUPPORTED_PTX_VERSION'
        - 'application ptx input.*Unsupported \.version'
        - 'CUDA (runtime |driver )?(error|failure)\W{1,3}(code\W{1,2})?222\b'
    - match:
        - 'driver version is insufficient|InsufficientDriver|INSUFFICIENT_DRIVER'
        - 'CallRequiresNewerDriver|CALL_REQUIRES_NEWER_DRIVER|API call is not supported in the installed CUDA driver'
        - '(NVIDIA|CUDA|GPU) driver\b[^.]{0,60}\b(is too old|too old|is outdated|out of date)'
        - 'unsatisfied condition: cuda\s?>=|please (update|upgrade) your (NVIDIA |GPU |CUDA )?driver'
        - 'driver (only )?supports (only )?(up to )?CUDA [\d.]+.{0,80}\b(requires|needs|but)\b'
        - 'requires (an? )?(NVIDIA |CUDA )driver (version )?(for CUDA |>=\s?|of at least )?[\d.]+'
        - '(CUDA (runtime )?(error|failure)|cudaGetDeviceCount returned)\W{1,3}(code\W{1,2})?35\b'
        - 'undefined symbol: cu[A-Z][a-z]+[A-Z]\w+'
      unless: 'undefined symbol: cu(?-i:[a-z])'
    - rank: notice
      match: "driver.s CUDA version is [\\d.]+ which is older than"
    - when: driver-predates-toolkit
      match: 'PTX JIT compilation failed|cudaErrorInvalidPtx|ERROR_INVALID_PTX|device kernel image is invalid|ERROR_INVALID_IMAGE'

no-device:
  fix: 'The program saw no card that it could use. Do not set CUDA_VISIBLE_DEVICES or pick a device above 0 in the tests; in a container, pass the GPU in.'
  rules:
    - match:
        - 'no CUDA[-\s]capable devices? (is |are |was |were )?(detected|available|found)|cudaErrorNoDevice|ERROR_NO_DEVICE'
        - 'No CUDA GPUs are available|Found no NVIDIA driver on your system|No devices were found'
        - 'could not select device driver .* with capabilities'
        - '(CUDA (runtime |driver )?(error|failure)|cudaGetDeviceCount returned|cuInit)\W{1,3}(code\W{1,2})?100\b'
        - '(error|exception|fatal|abort)\b.{0,80}\b(no|not find any|not detect any|zero) (visible |usable |available |compatible |supported |CUDA[-\s]?(capable |enabled )?|NVIDIA )*(GPUs?|CUDA devices?)\b'
        - 'deserialize object on a CUDA device but torch.cuda.is_available\(\) is False'
        - 'Cannot run .* on a GPU because no GPU is detected'
      unless: 'GPUs? (is |are |was |were )?(requested|specified|selected)'
    - fix: 'The program asked for a card that it was not given. Raise "gpus" in the matrix, or use device 0.'
      match: 'invalid device ordinal|cudaErrorInvalidDevice\b|ERROR_INVALID_DEVICE\b'
    - fix: 'Another process holds the card in exclusive mode; nvidia-smi lists it.'
      match: 'busy or unavailable|cudaErrorDevicesUnavailable|ERROR_DEVICE_UNAVAILABLE'
    - rank: notice
      match: '\bno (visible |usable |available |compatible |CUDA[-\s]?(capable |enabled )?|NVIDIA )*(GPUs?(/TPU)?|GPU devices?|CUDA devices?) (is |are |was |were )?(found|detected|available)'
