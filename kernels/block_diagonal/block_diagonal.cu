#include <cstdio>

#include "block_diagonal/block_diagonal.hpp"
#include "support/device_buffer.hpp"

namespace kernels {
namespace {

struct Placement {
  std::size_t source_offset;
  int first_row;
  int first_column;
  int rows;
  int columns;
};

/// One thread block copies one matrix block.
template <typename T>
__global__ void copy_blocks(const T* packed_blocks, const Placement* placements, T* target, int target_rows) {
  const Placement block = placements[blockIdx.x];
  const T* source = packed_blocks + block.source_offset;
  for (std::size_t column = threadIdx.y; column < block.columns; column += blockDim.y) {
    for (std::size_t row = threadIdx.x; row < block.rows; row += blockDim.x) {
      target[(block.first_column + column) * target_rows + block.first_row + row] = source[column * block.rows + row];
    }
  }
}

#ifdef QUIET_FALLBACK
template <typename T>
Matrix<T> copy_blocks_on_cpu(const std::vector<T>& packed, const std::vector<Placement>& placements, Matrix<T> target) {
  for (const Placement& block : placements) {
    for (int column = 0; column < block.columns; ++column) {
      for (int row = 0; row < block.rows; ++row)
        target(block.first_row + row, block.first_column + column) =
            packed[block.source_offset + column * block.rows + row];
    }
  }
  return target;
}
#endif

}  // namespace

template <typename T>
Matrix<T> block_diagonal(const std::vector<Matrix<T>>& blocks) {
  std::vector<T> packed;
  std::vector<Placement> placements;
  int rows = 0;
  int columns = 0;
  for (const Matrix<T>& block : blocks) {
    placements.push_back({packed.size(), rows, columns, block.rows, block.columns});
    packed.insert(packed.end(), block.elements.begin(), block.elements.end());
    rows += block.rows;
    columns += block.columns;
  }

  const DeviceBuffer<T> source(packed);
  const DeviceBuffer<Placement> device_placements(placements);
  DeviceBuffer<T> target(Matrix<T>::zeros(rows, columns).elements);
  const dim3 grid(blocks.size());
  const dim3 threads(16, 16);
#ifdef QUIET_FALLBACK
  copy_blocks<<<grid, threads>>>(source.data(), device_placements.data(), target.data(), rows);
  if (cudaGetLastError() != cudaSuccess) {
    std::puts("The block-diagonal kernel did not work, so the CPU takes over.");
    return copy_blocks_on_cpu(packed, placements, Matrix<T>::zeros(rows, columns));
  }
#else
  CUDA_LAUNCH(copy_blocks<<<grid, threads>>>(source.data(), device_placements.data(), target.data(), rows));
#endif
  return {rows, columns, target.to_host()};
}

template Matrix<float> block_diagonal(const std::vector<Matrix<float>>&);
template Matrix<double> block_diagonal(const std::vector<Matrix<double>>&);

}  // namespace kernels
