#include "tests/support/cuda_project_fixture.hpp"

#include "agent/inventory/toolkit_search.hpp"
#include "core/base/format.hpp"
#include "core/base/version.hpp"

namespace archgrid::test {

CudaProjectFixture::CudaProjectFixture() {
  use_toolkit(real_toolkit().version);
  write_file(project / "a.cu", "__global__ void fill_a(float* out) { out[threadIdx.x] = 1; }\n");
  write_file(project / "b.cu", "__global__ void fill_b(float* out) { out[threadIdx.x] = 2; }\n");
  write_file(project / "host.cu", "int twice(int value) { return 2 * value; }\n");
  write_file(project / "main.cpp", "int main() {}\n");
}

Toolkit CudaProjectFixture::use_toolkit(const std::string& version) {
  static const auto toolkits = [] {
    auto found = ToolkitFinder({}).find();
    std::ranges::stable_sort(found, std::greater(), [](const Toolkit& toolkit) { return toolkit.libraries.size(); });
    return found;
  }();
  for (const auto& toolkit : toolkits) {
    if (!version_starts_with(toolkit.version, version == "13" ? "13.0" : version)) continue;
    // Debian's Python comes first, as the project's scripts install the tests' packages for it.
    environment["PATH"] =
        formatted("{}:/usr/bin:{}", fs::path(toolkit.nvcc).parent_path().string(), environment["PATH"]);
    return toolkit;
  }
  throw std::runtime_error("this test needs a toolkit: archgrid toolkit install " + version);
}

std::string one_cell(const std::string& arch, const std::string& more_axes) {
  return formatted("matrix: {{arch: [{}], toolkit: [{}], {}}}\n", arch, real_toolkit().version, more_axes);
}

}  // namespace archgrid::test
