#include "exec/launch.cuh"

#include <climits>

#include "base/error.hpp"
#include "learn/cublas.cuh"
#include "learn/gemm.hpp"

#ifdef __CUDACC__
namespace blas = lissom::cublas;
#else
#include "learn/cublas_stand_in.cuh"
namespace blas = lissom::cublas_stand_in;
#endif

namespace lissom::learn {

template <class Real>
void gemm(Device /*device*/, const Product& product, Span<const Real, Device> a,
          Span<const Real, Device> b, Span<Real, Device> c) {
  if (std::max({product.rows, product.columns, product.inner}) > INT_MAX) {
    throw MachineError("a matrix has more rows than cuBLAS takes; raise training.parts");
  }
  const int rows = static_cast<int>(product.rows);
  const int columns = static_cast<int>(product.columns);
  const int inner = static_cast<int>(product.inner);
  const bool left = product.transposed == Transposed::left;
  const bool right = product.transposed == Transposed::right;
  // Read by columns, each matrix is its transpose, and C^T = B^T A^T.
  blas::gemm<Real>(right, left, columns, rows, inner, b, right ? inner : columns, a,
                   left ? rows : inner, product.adds ? 1 : 0, c, columns);
}

template void gemm(Device, const Product&, Span<const float, Device>, Span<const float, Device>,
                   Span<float, Device>);
template void gemm(Device, const Product&, Span<const double, Device>, Span<const double, Device>,
                   Span<double, Device>);

}  // namespace lissom::learn
