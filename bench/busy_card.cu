// Keeps the card busy for as many seconds as its argument says, counted from its own start.
#include <chrono>
#include <cstdlib>

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

int main(int argc, char** argv) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(argc > 1 ? std::atof(argv[1]) : 0);
  do {
    spin<<<1024, 256>>>(10'000'000);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  } while (std::chrono::steady_clock::now() < end);
}
