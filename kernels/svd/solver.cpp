#include "svd/solver.hpp"

#include <cusolverDn.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <type_traits>

#include "support/device_buffer.hpp"
#include "support/owned.hpp"

namespace kernels {
namespace {

/// cuSOLVER has no call that names a status.
std::string describe_status(cusolverStatus_t status) {
  switch (status) {
    case CUSOLVER_STATUS_NOT_INITIALIZED: return "CUSOLVER_STATUS_NOT_INITIALIZED";
    case CUSOLVER_STATUS_ALLOC_FAILED: return "CUSOLVER_STATUS_ALLOC_FAILED";
    case CUSOLVER_STATUS_INVALID_VALUE: return "CUSOLVER_STATUS_INVALID_VALUE";
    case CUSOLVER_STATUS_ARCH_MISMATCH: return "CUSOLVER_STATUS_ARCH_MISMATCH";
    case CUSOLVER_STATUS_EXECUTION_FAILED: return "CUSOLVER_STATUS_EXECUTION_FAILED";
    case CUSOLVER_STATUS_INTERNAL_ERROR: return "CUSOLVER_STATUS_INTERNAL_ERROR";
    case CUSOLVER_STATUS_NOT_SUPPORTED: return "CUSOLVER_STATUS_NOT_SUPPORTED";
    default: return "cuSOLVER error " + std::to_string(status);
  }
}

template <typename T>
class Decomposition {
 public:
  Decomposition(const Matrix<T>& matrix, bool wants_vectors)
      : m_(matrix.rows), n_(matrix.columns), wants_vectors_(wants_vectors), a_(matrix.elements) {
    LIBRARY_CHECK(cusolverDnCreate(solver_.out()));
  }

  Svd<T> solve(SvdMethod method) {
    if (method == SvdMethod::gesvdj) gesvdj();
    if (method == SvdMethod::gesvd) gesvd();
    if (method == SvdMethod::gesvdp) gesvdp();
    if (const int info = info_.to_host()[0]; info != 0)
      fail_call(KERNELS_CALL_SITE("the SVD"), "cuSOLVER error: info " + std::to_string(info));
    const auto v =
        method == SvdMethod::gesvd ? adjoint(Matrix<T>{k_, n_, v_.to_host()}) : Matrix<T>{n_, k_, v_.to_host()};
    return {Matrix<T>{m_, k_, u_.to_host()}, values_.to_host(), v};
  }

 private:
  static constexpr bool is_complex = std::is_same_v<T, Complex>;
  static constexpr int economy = 1;

  template <typename ForReal, typename ForComplex>
  static auto pick(ForReal for_real, ForComplex for_complex) {
    return std::get<is_complex ? 1 : 0>(std::tuple(for_real, for_complex));
  }

  static auto* raw(DeviceBuffer<T>& buffer) {
    return reinterpret_cast<std::conditional_t<is_complex, cuDoubleComplex, double>*>(buffer.data());
  }

  cusolverEigMode_t mode() const { return wants_vectors_ ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR; }

  void gesvdj() {
    // U and V are needed even for values alone: with null ones, CUDA 13.0 hits an illegal address unless m equals n.
    auto* u = raw(u_);
    auto* v = raw(v_);
#ifdef NULL_SVD_BUFFERS
    if (!wants_vectors_) u = v = nullptr;
#endif
    Owned<cusolverDnDestroyGesvdjInfo> settings;
    LIBRARY_CHECK(cusolverDnCreateGesvdjInfo(settings.out()));
    const auto gesvdj_buffer_size = pick(cusolverDnDgesvdj_bufferSize, cusolverDnZgesvdj_bufferSize);
    const auto cusolver_gesvdj = pick(cusolverDnDgesvdj, cusolverDnZgesvdj);
    int size = 0;
    LIBRARY_CHECK(gesvdj_buffer_size(solver_, mode(), economy, m_, n_, raw(a_), m_, values_.data(), u, m_, v, n_, &size,
                                     settings));
    DeviceBuffer<T> work(size);
    LIBRARY_CHECK(cusolver_gesvdj(solver_, mode(), economy, m_, n_, raw(a_), m_, values_.data(), u, m_, v, n_,
                                  raw(work), size, info_.data(), settings));
    CUDA_CHECK(cudaDeviceSynchronize());
  }

  /// Needs m >= n, and gives the adjoint of V.
  void gesvd() {
    const auto gesvd_buffer_size = pick(cusolverDnDgesvd_bufferSize, cusolverDnZgesvd_bufferSize);
    const auto cusolver_gesvd = pick(cusolverDnDgesvd, cusolverDnZgesvd);
    const signed char job = wants_vectors_ ? 'S' : 'N';
    int size = 0;
    LIBRARY_CHECK(gesvd_buffer_size(solver_, m_, n_, &size));
    DeviceBuffer<T> work(size);
    DeviceBuffer<double> unconverged(k_);
    LIBRARY_CHECK(cusolver_gesvd(solver_, job, job, m_, n_, raw(a_), m_, values_.data(), raw(u_), m_, raw(v_), k_,
                                 raw(work), size, unconverged.data(), info_.data()));
    CUDA_CHECK(cudaDeviceSynchronize());
  }

  void gesvdp() {
    constexpr auto type = is_complex ? CUDA_C_64F : CUDA_R_64F;
    Owned<cusolverDnDestroyParams> settings;
    LIBRARY_CHECK(cusolverDnCreateParams(settings.out()));
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    LIBRARY_CHECK(cusolverDnXgesvdp_bufferSize(solver_, settings, mode(), economy, m_, n_, type, a_.data(), m_,
                                               CUDA_R_64F, values_.data(), type, u_.data(), m_, type, v_.data(), n_,
                                               type, &device_bytes, &host_bytes));
    DeviceBuffer<char> device_work(device_bytes);
    std::vector<char> host_work(host_bytes);
    double perturbation = 0;
    LIBRARY_CHECK(cusolverDnXgesvdp(solver_, settings, mode(), economy, m_, n_, type, a_.data(), m_, CUDA_R_64F,
                                    values_.data(), type, u_.data(), m_, type, v_.data(), n_, type, device_work.data(),
                                    device_bytes, host_work.data(), host_bytes, info_.data(), &perturbation));
    CUDA_CHECK(cudaDeviceSynchronize());
  }

  int m_;
  int n_;
  int k_ = std::min(m_, n_);
  bool wants_vectors_;
  // Allocating first lets the runtime name a missing GPU; cuSOLVER would only say "not initialized".
  DeviceBuffer<T> a_;
  DeviceBuffer<T> u_ = DeviceBuffer<T>(m_ * k_);
  DeviceBuffer<T> v_ = DeviceBuffer<T>(n_ * k_);
  DeviceBuffer<double> values_ = DeviceBuffer<double>(k_);
  DeviceBuffer<int> info_ = DeviceBuffer<int>(1);
  Owned<cusolverDnDestroy> solver_;
};

template <typename T>
Svd<T> decompose(SvdMethod method, const Matrix<T>& matrix, bool wants_vectors) {
  if (method != SvdMethod::gesvd || matrix.rows >= matrix.columns)
    return Decomposition(matrix, wants_vectors).solve(method);
  const auto of_adjoint = Decomposition(adjoint(matrix), wants_vectors).solve(method);
  return {of_adjoint.v, of_adjoint.values, of_adjoint.u};
}

}  // namespace

template <typename T>
Svd<T> truncated_svd(SvdMethod method, const Matrix<T>& matrix, int kept) {
  auto svd = decompose(method, matrix, true);
  svd.values.resize(kept);
  for (auto* factor : {&svd.u, &svd.v}) {
    factor->columns = kept;
    factor->elements.resize(factor->rows * kept);
  }
  return svd;
}

template <typename T>
std::vector<double> singular_values(SvdMethod method, const Matrix<T>& matrix) {
  return decompose(method, matrix, false).values;
}

template Svd<double> truncated_svd(SvdMethod, const Matrix<double>&, int);
template Svd<Complex> truncated_svd(SvdMethod, const Matrix<Complex>&, int);
template std::vector<double> singular_values(SvdMethod, const Matrix<double>&);
template std::vector<double> singular_values(SvdMethod, const Matrix<Complex>&);

}  // namespace kernels
