// Compiled once for each PART from 1 up. Each adds 500 kernels to one program, which launches them all.

#include <utility>
#include <vector>

inline std::vector<void (*)()> kernels;

template <int Part, int Number>
__global__ void tick() {}

template <int... Numbers>
static bool add_kernels(std::integer_sequence<int, Numbers...>) {
  kernels.insert(kernels.end(), {tick<PART, Numbers>...});
  return true;
}

[[maybe_unused]] static const bool has_added = add_kernels(std::make_integer_sequence<int, 500>());

#if PART == 1
int main() {
  for (auto* kernel : kernels) kernel<<<1, 1>>>();
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
#endif
