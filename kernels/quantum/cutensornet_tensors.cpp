#include <cutensornet.h>

#include <cstdint>

#include "quantum/problems.hpp"
#include "support/device_buffer.hpp"
#include "support/owned.hpp"

namespace kernels {
namespace {

const char* describe_status(cutensornetStatus_t status) { return cutensornetGetErrorString(status); }

struct Shape {
  std::vector<std::int32_t> modes;
  std::vector<std::int64_t> extents;
};

class Session {
 public:
  Session() {
    LIBRARY_CHECK(cutensornetCreate(handle.out()));
    LIBRARY_CHECK(cutensornetCreateWorkspaceDescriptor(handle, workspace.out()));
  }

  /// Call it once the workspace's sizes are computed.
  void allocate_workspace() {
    device_scratch_ = DeviceBuffer<char>(scratch_bytes(CUTENSORNET_MEMSPACE_DEVICE));
    host_scratch_.resize(scratch_bytes(CUTENSORNET_MEMSPACE_HOST));
    attach(CUTENSORNET_MEMSPACE_DEVICE, device_scratch_.data(), device_scratch_.size());
    attach(CUTENSORNET_MEMSPACE_HOST, host_scratch_.data(), host_scratch_.size());
  }

  Owned<cutensornetDestroy> handle;
  Owned<cutensornetDestroyWorkspaceDescriptor> workspace;

 private:
  std::size_t scratch_bytes(cutensornetMemspace_t space) const {
    std::int64_t bytes = 0;
    LIBRARY_CHECK(cutensornetWorkspaceGetMemorySize(handle, workspace, CUTENSORNET_WORKSIZE_PREF_RECOMMENDED, space,
                                                    CUTENSORNET_WORKSPACE_SCRATCH, &bytes));
    return bytes;
  }

  void attach(cutensornetMemspace_t space, void* memory, std::size_t bytes) const {
    if (bytes == 0) return;
    LIBRARY_CHECK(
        cutensornetWorkspaceSetMemory(handle, workspace, space, CUTENSORNET_WORKSPACE_SCRATCH, memory, bytes));
  }

  DeviceBuffer<char> device_scratch_ = DeviceBuffer<char>(0);
  std::vector<char> host_scratch_;
};

struct TensorDescriptor : Owned<cutensornetDestroyTensorDescriptor> {
  TensorDescriptor(const Session& session, const Shape& shape) {
    LIBRARY_CHECK(cutensornetCreateTensorDescriptor(session.handle, shape.modes.size(), shape.extents.data(), nullptr,
                                                    shape.modes.data(), CUDA_C_64F, out()));
  }
};

}  // namespace

Svd<Complex> split_sites(const TwoSiteTensor& tensor, int kept) {
  const int rows = tensor.left_bond * tensor.site;
  const int columns = tensor.site * tensor.right_bond;
  const DeviceBuffer<Complex> input(tensor.elements);
  DeviceBuffer<Complex> u(rows * kept);
  DeviceBuffer<double> values(kept);
  DeviceBuffer<Complex> v_adjoint(kept * columns);

  Session session;
  // The extent of the shared mode is what truncates.
  const TensorDescriptor whole(session,
                               {{'a', 'p', 'q', 'b'}, {tensor.left_bond, tensor.site, tensor.site, tensor.right_bond}});
  const TensorDescriptor left(session, {{'a', 'p', 'x'}, {tensor.left_bond, tensor.site, kept}});
  const TensorDescriptor right(session, {{'x', 'q', 'b'}, {kept, tensor.site, tensor.right_bond}});
  Owned<cutensornetDestroyTensorSVDConfig> settings;
  Owned<cutensornetDestroyTensorSVDInfo> info;
  LIBRARY_CHECK(cutensornetCreateTensorSVDConfig(session.handle, settings.out()));
  LIBRARY_CHECK(cutensornetCreateTensorSVDInfo(session.handle, info.out()));
  LIBRARY_CHECK(cutensornetWorkspaceComputeSVDSizes(session.handle, whole, left, right, settings, session.workspace));
  session.allocate_workspace();
  LIBRARY_CHECK(cutensornetTensorSVD(session.handle, whole, input.data(), left, u.data(), values.data(), right,
                                     v_adjoint.data(), settings, info, session.workspace, nullptr));
  return {Matrix<Complex>{rows, kept, u.to_host()}, values.to_host(),
          adjoint(Matrix<Complex>{kept, columns, v_adjoint.to_host()})};
}

std::vector<Complex> contract_chain(const Matrix<Complex>& first, const Matrix<Complex>& middle,
                                    const Matrix<Complex>& last) {
  constexpr std::uint64_t workspace_limit = 256 << 20;
  const int middle_site = middle.columns / last.rows;
  const std::array inputs{DeviceBuffer<Complex>(first.elements), DeviceBuffer<Complex>(middle.elements),
                          DeviceBuffer<Complex>(last.elements)};
  const std::array shapes{Shape{{'p', 'x'}, {first.rows, first.columns}},
                          Shape{{'x', 'q', 'y'}, {middle.rows, middle_site, last.rows}},
                          Shape{{'y', 'r'}, {last.rows, last.columns}}};
  const std::array<std::int32_t, 3> output_modes{'p', 'q', 'r'};
  DeviceBuffer<Complex> output(first.rows * middle_site * last.columns);

  Session session;
  const cutensornetHandle_t handle = session.handle;
  Owned<cutensornetDestroyNetwork> network;
  LIBRARY_CHECK(cutensornetCreateNetwork(handle, network.out()));
  std::array<std::int64_t, 3> ids{};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    LIBRARY_CHECK(cutensornetNetworkAppendTensor(handle, network, shapes[i].modes.size(), shapes[i].extents.data(),
                                                 shapes[i].modes.data(), nullptr, CUDA_C_64F, &ids[i]));
  }
  LIBRARY_CHECK(
      cutensornetNetworkSetOutputTensor(handle, network, output_modes.size(), output_modes.data(), CUDA_C_64F));

  Owned<cutensornetDestroyContractionOptimizerConfig> settings;
  Owned<cutensornetDestroyContractionOptimizerInfo> path;
  LIBRARY_CHECK(cutensornetCreateContractionOptimizerConfig(handle, settings.out()));
  LIBRARY_CHECK(cutensornetCreateContractionOptimizerInfo(handle, network, path.out()));
  LIBRARY_CHECK(cutensornetContractionOptimize(handle, network, settings, workspace_limit, path));
  LIBRARY_CHECK(cutensornetWorkspaceComputeContractionSizes(handle, network, path, session.workspace));
  session.allocate_workspace();
  LIBRARY_CHECK(cutensornetNetworkPrepareContraction(handle, network, session.workspace));

  for (std::size_t i = 0; i < ids.size(); ++i)
    LIBRARY_CHECK(cutensornetNetworkSetInputTensorMemory(handle, network, ids[i], inputs[i].data(), nullptr));
  LIBRARY_CHECK(cutensornetNetworkSetOutputTensorMemory(handle, network, output.data(), nullptr));
  LIBRARY_CHECK(cutensornetNetworkContract(handle, network, 0, session.workspace, nullptr, nullptr));
  return output.to_host();
}

}  // namespace kernels
