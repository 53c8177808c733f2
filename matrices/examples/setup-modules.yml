# A Make project on hosts where modules provide the tools. The script runs before the build, and again before the tests.
version: 2
name: setup-modules
matrix:
  arch: [sm_89, sm_90]
  toolkit: ["12.8", "13.0"]

# A module that loads another toolkit than the cell's ends it in 'error'.
setup: module load "cuda/$MATRIX_TOOLKIT" openmpi

build: make -j"$ARCHGRID_JOBS" USE_CUDA=TRUE CUDA_ARCH="$ARCHGRID_ARCH"
test: mpirun -n 2 ./solver
