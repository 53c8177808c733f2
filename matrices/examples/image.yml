# A project that is built in NVIDIA's images, each with its own toolkit. An agent needs --allow-image nvidia/cuda.
version: 2
name: image
matrix:
  arch: [sm_89, sm_120]
  toolkit: ["12.8", "13.0"]
  include:
    - {toolkit: "12.8", image: "nvidia/cuda:12.8.1-devel-ubuntu24.04"}
    - {toolkit: "13.0", image: "nvidia/cuda:13.0.1-devel-ubuntu24.04"}

# An image is read-only. What a step needs later goes in the source folder, or in $HOME.
build: make -j"$ARCHGRID_JOBS" NVCCFLAGS="$ARCHGRID_GENCODE"
test: make check
