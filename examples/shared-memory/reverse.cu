// Reverses an array through a tile in shared memory, whose size in KiB is the argument.
// An H100 has room for a tile of 128 KiB. An RTX 40 or RTX 50 has not, which a rehearsal finds.

#include <cstdio>
#include <cstdlib>

__global__ void reverse(int* values, int count) {
  extern __shared__ int tile[];
  for (int index = threadIdx.x; index < count; index += blockDim.x) tile[index] = values[index];
  __syncthreads();
  for (int index = threadIdx.x; index < count; index += blockDim.x) values[index] = tile[count - 1 - index];
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::printf("CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const int bytes = std::atoi(argv[1]) * 1024;
  const int count = bytes / sizeof(int);
  int* values = nullptr;
  check(cudaMallocManaged(&values, bytes));
  for (int index = 0; index < count; ++index) values[index] = index;

  check(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  reverse<<<1, 256, bytes>>>(values, count);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());

  for (int index = 0; index < count; ++index) {
    if (values[index] != count - 1 - index) return 1;
  }
  return 0;
}
