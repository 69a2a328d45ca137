// Both Riccati equations are solved by structure-preserving doubling. Each iteration doubles the
// horizon, so the error is squared.

#include "optimize/lqr.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace lissom::optimize {
namespace {

/// A horizon of 2^40 steps.
constexpr int most_doublings = 40;

/// X = A'X(I + GX)^-1 A + H. The iterate of A is the closed loop over the horizon, so it vanishes
/// only where that is stable.
std::optional<Matrix> doubling(Matrix a, Matrix g, Matrix h) {
  const Eigen::Index n = a.rows();
  Matrix both(n, 2 * n);
  for (int k = 0; k < most_doublings; ++k) {
    both << a, g;
    const Matrix solved = solve(Matrix::Identity(n, n) + g * h, both);
    const Matrix turned = a.transpose();
    h += turned * h * solved.leftCols(n);
    g += a * solved.rightCols(n) * turned;
    a = a * solved.leftCols(n);
    if (!a.allFinite() || !h.allFinite()) break;
    // What is still to be added to H is of second order in A.
    if (a.norm() < 1e-8) return 0.5 * (h + h.transpose());
  }
  return std::nullopt;
}

}  // namespace

Matrix solve(const Matrix& a, const Matrix& b) {
  fix_cache_sizes();
  return a.partialPivLu().solve(b);
}

std::optional<Regulator> continuous_lqr(const Matrix& a, const Matrix& b, const Matrix& q,
                                        const Matrix& r) {
  const Matrix identity = Matrix::Identity(a.rows(), a.cols());
  const Matrix steer = solve(r, b.transpose());
  const Matrix g = b * steer;
  // Cayley's transform makes the equation discrete. Its shift lies beyond every eigenvalue of A.
  const double shift = 1 + 1.5 * std::sqrt(Matrix(a * a).norm());
  const Matrix shifted = a - shift * identity;
  const Matrix inverse = solve(shifted, identity);
  const Matrix w = 2 * shift * solve(shifted.transpose() + q * inverse * g, identity);
  const auto cost = doubling(identity + w.transpose(), inverse * g * w, w * q * inverse);
  if (!cost) return std::nullopt;
  return Regulator{*cost, steer * *cost};
}

std::optional<Regulator> discrete_lqr(const Matrix& a, const Matrix& b, const Matrix& q,
                                      const Matrix& r) {
  const Matrix turned = b.transpose();
  const auto cost = doubling(a, b * solve(r, turned), q);
  if (!cost) return std::nullopt;
  const Matrix weighted = turned * *cost;
  return Regulator{*cost, solve(r + weighted * b, weighted * a)};
}

}  // namespace lissom::optimize
