#pragma once

// Eigen's products round differently with other threads and cache sizes, so both are fixed.
#ifndef EIGEN_DONT_PARALLELIZE
#define EIGEN_DONT_PARALLELIZE
#endif

#include <Eigen/Core>

namespace lissom::optimize {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

inline void fix_cache_sizes() {
  [[maybe_unused]] static const bool fixed = [] {
    Eigen::setCpuCacheSizes(32 << 10, 512 << 10, 8 << 20);
    return true;
  }();
}

/// x of a x = b, for a square a. It is not finite where a is singular.
Matrix solve(const Matrix& a, const Matrix& b);

}  // namespace lissom::optimize
