#pragma once

// Linear-quadratic regulators with no end time. Q is symmetric and R also positive definite.

#include <optional>

#include "optimize/matrix.hpp"

namespace lissom::optimize {

struct Regulator {
  /// P: the cost to go from x is x'Px.
  Matrix cost;
  /// K: the input is -Kx.
  Matrix gain;
};

/// For dx/dt = Ax + Bu. Both give nothing unless the gain makes the system stable.
std::optional<Regulator> continuous_lqr(const Matrix& a, const Matrix& b, const Matrix& q,
                                        const Matrix& r);
/// For x[t+1] = Ax[t] + Bu[t].
std::optional<Regulator> discrete_lqr(const Matrix& a, const Matrix& b, const Matrix& q,
                                      const Matrix& r);

}  // namespace lissom::optimize
