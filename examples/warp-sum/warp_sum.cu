// Adds up the numbers 0 to 31 within one warp. Exits with 1 if the kernel cannot run or gets a wrong sum.

#include <cstdio>

constexpr int lanes = 32;

__device__ int warp_sum(int value) {
  for (int distance = lanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

__global__ void check_warp_sum() {
  if (warp_sum(threadIdx.x) != lanes * (lanes - 1) / 2) __trap();
}

int main() {
  check_warp_sum<<<1, lanes>>>();
  cudaError_t error = cudaGetLastError();
  if (error == cudaSuccess) error = cudaDeviceSynchronize();
  std::puts(cudaGetErrorString(error));
  return error == cudaSuccess ? 0 : 1;
}
