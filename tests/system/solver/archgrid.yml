name: solver
matrix:
  arch: [sm_89, sm_120]
  toolkit: ["12.8", "13"]
  precision: [single, double]
  include:
    - {arch: sm_75, gpu: sm_89, toolkit: "13", precision: single}
    - {arch: sm_70, toolkit: "13", precision: single}
    - {arch: sm_89, toolkit: "13", precision: half}
build: nvcc $ARCHGRID_GENCODE -c solver.cu
binaries: [solver.o]
test: bash check.sh
results: [junit.xml]
outputs: [junit.xml]
expect:
  - {where: {precision: half}, test: Flux.Conserves, reason: half precision overflows}
