# Names that a toolkit has added or removed, by the release that did so. The release of a name is that of NVIDIA's
# headers; a pattern may also cover later names of the same family.

toolkit-api-removed:
  fix:
    - "CUDA {release} removed '{1}'. Port the code to its replacement under #if CUDART_VERSION, or use a toolkit before {release}."
    - "This toolkit no longer has '{1}'. Port the code to its replacement under #if CUDART_VERSION, or use an older toolkit."
    - 'This toolkit has removed or changed the API. Port the code under #if CUDART_VERSION, or use an older toolkit.'
  rules:
    - fix: "CUDA 13 removed '{1}' from cudaDeviceProp. Ask cudaDeviceGetAttribute instead."
      match:
        - 'no member (?:named )?\W{1,3}(clockRate|memoryClockRate|computeMode|deviceOverlap|kernelExecTimeoutEnabled|maxTexture1DLinear|singleToDoublePrecisionPerfRatio|cooperativeMultiDeviceLaunch)\b'
        - '(clockRate|memoryClockRate|computeMode|deviceOverlap|kernelExecTimeoutEnabled|maxTexture1DLinear|singleToDoublePrecisionPerfRatio|cooperativeMultiDeviceLaunch)\W{1,4} is not a member of \W{1,3}cudaDeviceProp'
    - fix: 'CUDA 12 removed texture and surface references. Use texture objects (cudaCreateTextureObject), or CUDA 11.'
      names: 'cuda(Bind|Unbind)(Texture|Surface)\w*|(texture|surface)Reference|cudaGet(Texture|Surface)Reference|cudaGetTextureAlignmentOffset'
      match:
        - '\W(texture|surface)\W{0,3} (is not a template|does not name a type)|no template named \W(texture|surface)\W'
        - 'no instance of overloaded function "tex(1Dfetch|[123]D)"'
    - fix: 'The toolkit has only NVTX 3 now. Include <nvtx3/nvToolsExt.h>, and link CUDA::nvtx3 instead of nvToolsExt.'
      match: '[^/]nvToolsExt\w*\.h\W{1,3}(No such file|file not found)|cannot find -lnvToolsExt|CUDA::nvToolsExt|Failed to find nvToolsExt'
    - fix: 'The warp functions without a mask are gone from sm_70 on. Use the _sync forms.'
      rank: root
      names: '__(shfl(_up|_down|_xor)?|ballot|any|all)'
      match: 'Instruction .(shfl|vote). without .\.sync. is not supported'
    - fix: "A kernel cannot call cudaDeviceSynchronize since CUDA 12. Launch what follows into cudaStreamTailLaunch, or use CUDA 11."
      codes: 225
      match: 'calling a __host__ function\("cudaDeviceSynchronize"\) from a __(global|device)__|unsupported call to cudaDeviceSynchronize|UnsupportedDevSideSync'
    - fix: 'The libraries of CUDA 13 need C++17. Build with -std=c++17, or use CUDA 12.'
      match: '#error .*(CUB|Thrust|libcu\+\+) requires at least C\+\+\s?17'
    - release: '9.0'
      names: 'nppiGraphcut\w*|NppiGraphcutState|sm_1[123]_\w+\.h|cutil\w*\.h'
    - release: '11.0'
      names: 'cusparse[SDCZX](csr(mv|mv_mp|mm2?|sv_\w+|sm_\w+|gemm|gemmNnz|geam|geamNnz|ic0|ilu0|2csc|2hyb)|hyb\w+|(dense|csc)2hyb|gtsv(_nopivot|StridedBatch)?|dot[c]?i)|cusparse(Create|Destroy)?(SolveAnalysisInfo|HybMat)\w*|CUSPARSE_HYB_\w+|cusparseHybPartition_t'
    - release: '12.0'
      names: 'cudaProfilerInitialize|u?int_as_float|float_as_u?int|mul24|umul24|mulhi|float2u?int|u?int2float|cusparse[SDCZX](csr(sv2|sm2|gemm2)\w*|gemmi|gthrz?|sctr|axpyi|roti|dense2cs[rc]|cs[rc]2dense)|cusparse(Create|Destroy)Csr(sv|sm|gemm)2Info|csr(sv|sm|gemm)2Info_t|cusparseCsrmvEx\w*|CUSPARSE_(M[VM]_ALG_DEFAULT|(CSR|COO)M[VM]_ALG\d?|CSR2CSC_ALG2|ALG_MERGE_PATH)'
    - release: '13.0'
      names: 'cudaThread(Synchronize|Exit|[SG]etLimit|[SG]etCacheConfig)|cudaLaunchCooperativeKernelMultiDevice|cudaLaunchParams|cudaSetDoubleFor\w+|CUFFT_(INCOMPLETE_PARAMETER_LIST|PARSE_ERROR|LICENSE_ERROR)|PFN_cu[A-Za-z0-9]+|npp(Get|Set)Stream\w*'
    - names: 'CUDNN_CONVOLUTION_\w+_(PREFER_FASTEST|SPECIFY_WORKSPACE_LIMIT|NO_WORKSPACE)|cudnnGetConvolution\w+Algorithm|cudnnConvolution\w+Preference_t|cudnnSetRNNDescriptor(_v[56])?|CU_TARGET_COMPUTE_[123]\d|dynlink_\w+\.h'
      match:
        - '(?:namespace "(?:cub|thrust)[\w:]*" has no member(?: class)? ")(Sum|Max|Min|Equality|(?:Transform|Counting|Constant)InputIterator|DiscardOutputIterator|CTA_SYNC|WARP_\w+|LaneId|WarpId|BFE|Debug|If|FpLimits|identity|unary_function|binary_function|not1|not2|null_type|result_of)"'
        - '\W(unary_function|binary_function|identity|TransformInputIterator|CountingInputIterator)\W{1,3} (?:is not a member of|in namespace) \W{1,3}(?:thrust|cub)'
        - 'function "atomicAdd\(double \*, double\)" has already been defined'
        - 'CUB requires a definition of CUB_NS_QUALIFIER|Dynamic Parallelism 1 is no longer supported|(THRUST_DEVICE_BACKEND|__CUDACC_VER__) is no longer supported'
        - 'cudaPointerAttributes\W{1,3} has no member (?:named )?\W{1,3}(memoryType|isManaged)'
        - '(?:too few arguments to function|no matching function for call to) .*\b(cuCtxCreate\w*|cu(?:da)?(?:MemAdvise|MemPrefetchAsync|Graph(?:GetEdges|AddNode|AddDependencies|NodeGetDepend\w+)|Stream(?:GetCaptureInfo|UpdateCaptureDependencies)))'
        - '(?:no suitable constructor exists to convert|could not convert|cannot convert|no viable conversion) .*\bint\b.*cudaMemLocation|cannot convert .*CUctxCreateParams|is incompatible with parameter of type "(const )?(CUctxCreateParams|cudaGraphEdgeData)'
        - '(?:cannot find -l|CUDA_)(cublas_device|nppi|nppicom)(?:_LIBRARY|\b)|\W(math_functions\.hpp|thrust/system/cuda/experimental/pinned_allocator\.h|cub/iterator/\w+_iterator\.cuh)\W{1,3}No such file'
    - fix: "This toolkit's Thrust has removed '{1}', or no longer includes its header by the way. Include that header, or use the form in cuda::std."
      match: 'namespace "thrust[\w:]*" has no member(?: class)? "(\w+)"|\W(\w+)\W{1,3} is not a member of \W{1,3}thrust\W'

toolkit-too-old:
  rules:
    # Newest first, so that a later name of an older family gets its own release.
    - release: '13.1'
      names: 'cuda(DevResource|DevSmResource|ExecutionC|GreenCtx)\w*'
    - release: '13.0'
      names: 'cudaEmulation\w+|cudaAtomic(Operation|Capability)\w*|cudaLog(s|Level|Iterator)\w*|cu(da)?Mem(Discard\w+|PrefetchBatchAsync)|(double|u?long|u?longlong)4_(16|32)a'
    - release: '12.8'
      names: 'cuda_fp[46]\.h|__nv_fp[46]\w+|__nv_fp8\w*_e8m0|__nv_cvt_\w*(fp[46]|e8m0)\w*|CUDA_R_([46]F_\w+|8F_UE\w+)|cu(da)?Memcpy(3D)?BatchAsync|cuMemBatchDecompressAsync|cuCheckpoint\w+|cudaLibrary\w+|cu(da)?StreamGetDevice|CUBLASLT_MATMUL_(MATRIX_SCALE_\w+|DESC_\w+_SCALE_MODE)|cublasLtMatmulMatrixScale_t|cudaError(Contained|TensorMemoryLeak)'
    - release: '12.5'
      names: 'cudaGetDriverEntryPointByVersion|cublasGemmGroupedBatchedEx\w*|CUctxCreateParams'
    - release: '12.4'
      names: 'cuGreenCtx\w+|CUgreenCtx|CUdevResource\w*|cuDev(Sm)?Resource\w+|cublas[SD]gemmGroupedBatched\w*|cudaFuncGetParamInfo|cudaMemHandleTypeFabric'
    - release: '12.3'
      names: 'cudaGraphCond\w+|cudaGraphNodeTypeConditional|cudaGraphEdgeData|CU_MEM_HANDLE_TYPE_FABRIC|CUmemFabricHandle|CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED|cudaStreamBeginCaptureToGraph|cudaFuncGetName'
    - release: '12.2'
      names: 'cudaGraphAddNode|cudaGraphNodeParams|cudaMemLocationTypeHost\w*|CU_MEM_LOCATION_TYPE_HOST\w*|cudaMem(Advise|PrefetchAsync)_v2|make_bfloat162'
    - release: '12.1'
      names: 'cuMulticast\w+|CUmulticast\w+|CU_MULTICAST_\w+|CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED|cudaGetKernel|cudaKernel_t'
    - release: '12.0'
      names: 'CUtensorMap\w*|cuTensorMap\w+|CU_TENSOR_MAP_\w+|cuLibrary\w+|CUlibrary\w*|cuKernel\w+|CUkernel|cusparse(Create)?Const[A-Z]\w+|cudaDriverEntryPoint\w+|cudaGraphExecUpdateResultInfo|cudaStreamGetId|cudaInitDevice|nvrtcGetLTOIR\w*|__h(eq|ne|ge|gt|le|lt)u?2_mask|cublas\w+_64'
    - release: '11.8'
      names: 'cuda_fp8\.h|__nv_fp8\w+|__nv_cvt_\w+|__NV_(E4M3|E5M2|SATFINITE)|CUDA_R_8F_\w+|cudaLaunch(Attribute\w*|Config_t|KernelExC?)|CUlaunch(Config|Attribute)\w*|cuLaunchKernelEx|CU_LAUNCH_ATTRIBUTE_\w+|cudaFuncAttribute\w*Cluster\w*|cudaOccupancyMax\w*Cluster\w*|this_cluster|cluster_group|CUBLASLT_MATMUL_DESC_(\w_SCALE_POINTER|FAST_ACCUM|AMAX_D_POINTER)'
    - release: '11.7'
      names: '__grid_constant__|cuModuleGetLoadingMode|CUmoduleLoadingMode|cuMemGetHandleForAddressRange'
    - release: '11.4'
      names: 'cublas(Lt)?GetStatus(String|Name)|cudaGraphInstantiate(WithFlags|Flag\w+)|cudaGraph(Add)?Mem(Alloc|Free)\w+|cudaErrorMps\w+'
    - release: '11.3'
      names: 'cudaGetDriverEntryPoint|cuGetProcAddress|cudaTypedefs\.h|cudaUserObject\w+|cudaGraphDebugDot\w+|cusparseSpS[VM]\w+|CUSPARSE_SPS[VM]_\w+|cudaStreamUpdateCaptureDependencies|CUBLASLT_EPILOGUE_(GELU|RELU_AUX)\w*|cudaMemPoolAttr(Used|Reserved)Mem\w+'
    - release: '11.2'
      names: 'cuda(Malloc|Free|MallocFromPool)Async|cuMem(Alloc|Free)Async|cu(da)?MemPool\w+|CUmemoryPool|cudaDevice[GS]et(Default)?MemPool|cudaDevAttrMemoryPoolsSupported|cudaMem(Location|AccessDesc|AllocationType)\w*|CUSPARSE_SPMV_(CSR|COO)_ALG\d|CUSPARSE_SPMV_ALG_DEFAULT|cusparseSDDMM\w*|nvrtcGet(Num)?SupportedArchs'
    - release: '11.1'
      names: 'cuda/(pipeline|barrier)|nvrtcGetCUBIN\w*|cudaEventRecordWithFlags|cudaGraphUpload|cusolverDnX(geqrf|gesvdp?|getr[fs]|potr[fs]|syevdx?)(_bufferSize)?|cusparse(DenseToSparse|SparseToDense)\w*|cudaHostRegisterReadOnly|cudaErrorStubLibrary|cudaErrorUnsupportedPtxVersion'
    - release: '11.0'
      names: 'cuda_bf16\.h|(__)?nv_bfloat162?|__float2bfloat16\w*|__bfloat162float|CUDA_[RC]_16BF|cooperative_groups/\w+\.h|CUBLAS_COMPUTE_\w+|cublasComputeType_t|CUBLAS_TF32_TENSOR_OP_MATH|cusparseSpGEMM\w*|CUSPARSE_SPMM_\w+|cudaAccessP(olicy|roperty)\w+|cudaStreamAttr\w+|cusolverDn(Create|Destroy)?Params\w*|cudaLimitPersistingL2CacheSize'
      match: 'cudaDeviceProp\W{1,3} has no member (?:named )?\W{1,3}(maxBlocksPerMultiProcessor|persistingL2CacheMaxSize|accessPolicyMaxWindowSize|reservedSharedMemPerBlock)'
    - release: '10.2'
      names: 'cudaGraphExecUpdate\w*|CUmem(Allocation|GenericAllocation|Access|Location)\w+|cuMem(Create|Map|Unmap|Release|SetAccess|Address\w+|GetAllocation\w+)|CU_MEM_(ALLOC|ACCESS|LOCATION|HANDLE)\w+|CU_DEVICE_ATTRIBUTE_VIRTUAL_\w+'
    - release: '10.1'
      names: 'cudaStreamCaptureMode\w*|cudaThreadExchangeStreamCaptureMode|cusparse(SpMat|Dn(Mat|Vec))Descr_t|cusparseSpM[MV]\w*|cusparseCsr2cscEx2\w*|cusparseCreate(Csr|Coo|DnVec|DnMat)'
    - release: '10.0'
      names: 'cudaGraph(_t|[A-Z]\w+)|CUgraph([A-Z]\w*)?|cuGraph[A-Z]\w+|cudaStream(Begin|End)Capture|cudaStreamIsCapturing|cudaStreamCaptureStatus\w*|cudaLaunchHostFunc|cudaExternal\w+|cudaMemoryTypeManaged'
    - release: '9.0'
      names: '__shfl\w*_sync|__(ballot|any|all)_sync|__activemask|__syncwarp|cudaFuncSetAttribute|cudaLaunchCooperativeKernel|CUBLAS_(GEMM_DEFAULT_)?TENSOR_OP\w*|cublas[SG]etMathMode'
