// Launches an empty kernel as often as its argument says, and prints the microseconds that one launch took.

#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void tick() {}

int main(int, char** arguments) {
  const long count = std::atol(arguments[1]);
  tick<<<1, 1>>>();
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  for (long index = 0; index < count; ++index) tick<<<1, 1>>>();
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::printf("%f\n", time.count() / count);
}
