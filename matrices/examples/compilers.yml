# A Make project with two host compilers, two toolkits and an image. 'archgrid compiler install gcc-14' gets a compiler.
version: 2
name: compilers
matrix:
  arch: [sm_89]
  toolkit: ["12.8", "13"]
  compiler: [gcc-14, clang-19]
  # This one has GCC 14 and no CUDA, so the host lends it the cell's toolkit. An agent needs --allow-image gcc.
  image: [none, "gcc:14"]
  exclude:
    - {image: "gcc:14", compiler: clang-19}

# nvcc takes the compiler from $NVCC_CCBIN, CMake from $CXX and $CUDAHOSTCXX, and Make from $CXX.
build: make -j"$ARCHGRID_JOBS" NVCCFLAGS="$ARCHGRID_GENCODE"
test: make check
