// Each argument is something to do with the card. The program exits with 0 whatever comes of it, unless it says
// otherwise.

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace solver {

template <typename T>
__global__ void fill(T* out) {
  *out = 1;
}

__global__ void never_launched(int* out) { *out = 2; }

}  // namespace solver

void launch_foreign_kernel() __attribute__((weak));

namespace {

void* memory = nullptr;

void fill(int blocks, int threads, cudaStream_t stream = nullptr) {
  solver::fill<<<blocks, threads, 0, stream>>>(static_cast<int*>(memory));
}

void launch_graph(int times) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  fill(1, 1, stream);
  fill(2, 1, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  for (int count = 0; count < times; ++count) cudaGraphLaunch(executable, stream);
}

/// Exits with 1 unless CUPTI then tells it of a launch.
void profile(const char* library) {
  static int calls = 0;
  void (*count)() = [] { ++calls; };
  void* cupti = dlopen(library, RTLD_LAZY);
  void* subscriber = nullptr;
  reinterpret_cast<int (*)(void**, void (*)(), void*)>(dlsym(cupti, "cuptiSubscribe"))(&subscriber, count, nullptr);
  reinterpret_cast<int (*)(unsigned, void*, int)>(dlsym(cupti, "cuptiEnableDomain"))(1, subscriber, 1);
  fill(1, 1);
  if (calls == 0) std::exit(1);
}

void act(const std::string& action) {
  void* arguments[] = {&memory};
  if (action == "allocate") cudaMalloc(&memory, 4 << 20);
  if (action == "free") cudaFree(memory);
  if (action == "clear") cudaMemset(memory, 0, 4);
  if (action == "fill") fill(1, 1);
  if (action == "fill-wide") fill(8, 256);
  if (action == "fill-double") solver::fill<<<1, 1>>>(static_cast<double*>(memory));
  if (action == "graph") launch_graph(5);
  if (action == "capture") launch_graph(0);
  if (action == "too-wide") fill(1, 2048);
  if (action == "empty-grid") fill(0, 1);
  if (action == "direct" &&
      cudaLaunchKernel(reinterpret_cast<void*>(solver::fill<int>), 1, 2048, arguments, 0, nullptr) != cudaSuccess)
    std::puts("refused");
  if (action == "foreign") launch_foreign_kernel();
  if (action == "read") std::printf("error %d\n", cudaGetLastError());
  if (action == "second-card") cudaSetDevice(1);
  if (action.rfind("profile=", 0) == 0) profile(action.c_str() + action.find('=') + 1);
  if (action == "_exit") _exit(0);
  if (action == "kill") std::raise(SIGKILL);
}

}  // namespace

int main(int count, char** actions) {
  for (int index = 1; index < count; ++index) act(actions[index]);
  if (memory != nullptr) cudaDeviceSynchronize();
}
