name: shared-memory
rehearse: on
matrix:
  arch: [sm_90, sm_89, sm_120]
  toolkit: [12.8, 13]
  tile_kib: [64, 128]
build: nvcc $ARCHGRID_GENCODE reverse.cu -o reverse
test: ./reverse $MATRIX_TILE_KIB
