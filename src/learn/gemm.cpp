#include "learn/gemm.hpp"

// The order of Eigen's sums follows its threads and the sizes of the caches. In products that it
// deems tiny, the order also follows the addresses.
#define EIGEN_DONT_PARALLELIZE
#define EIGEN_GEMM_TO_COEFFBASED_THRESHOLD 0
#include <Eigen/Core>
#include <algorithm>

namespace lissom::learn {

template <class Real>
void gemm(Host /*host*/, const Product& product, Span<const Real, Host> a, Span<const Real, Host> b,
          Span<Real, Host> c) {
  // The whole program shares these sizes, so they are those of the vortex solver's least squares.
  [[maybe_unused]] static const bool fixed = [] {
    Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 8 << 20);
    return true;
  }();
  using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Factor = Eigen::Map<const Matrix>;
  const auto [rows, columns, inner, transposed, adds] = product;
  if (!adds) std::fill_n(c.data(), rows * columns, Real(0));
  Eigen::Map<Matrix> result(c.data(), rows, columns);
  if (transposed == Transposed::left) {
    result.noalias() +=
        Factor(a.data(), inner, rows).transpose() * Factor(b.data(), inner, columns);
  } else if (transposed == Transposed::right) {
    result.noalias() +=
        Factor(a.data(), rows, inner) * Factor(b.data(), columns, inner).transpose();
  } else {
    result.noalias() += Factor(a.data(), rows, inner) * Factor(b.data(), inner, columns);
  }
}

template void gemm(Host, const Product&, Span<const float, Host>, Span<const float, Host>,
                   Span<float, Host>);
template void gemm(Host, const Product&, Span<const double, Host>, Span<const double, Host>,
                   Span<double, Host>);

}  // namespace lissom::learn
