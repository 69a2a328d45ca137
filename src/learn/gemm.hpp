#pragma once

// Products of matrices: Eigen on the host, and cuBLAS on the device (cuda/learn/gemm.cu). The two
// round differently, but each gives the same bits for the same shapes and values.

#include "base/index.hpp"
#include "exec/span.hpp"

namespace lissom::learn {

/// Which factor is stored as its transpose.
enum class Transposed : unsigned char { neither, left, right };

/// C = A B, or C += A B, where C is [rows, columns] and A is [rows, inner]. All are stored by rows.
struct Product {
  Index rows = 0;
  Index columns = 0;
  Index inner = 0;
  Transposed transposed = Transposed::neither;
  bool adds = false;
};

/// On the calling thread alone.
template <class Real>
void gemm(Host host, const Product& product, Span<const Real, Host> a, Span<const Real, Host> b,
          Span<Real, Host> c);

/// Throws a MachineError where cuBLAS is not installed.
template <class Real>
void gemm(Device device, const Product& product, Span<const Real, Device> a,
          Span<const Real, Device> b, Span<Real, Device> c);

}  // namespace lissom::learn
