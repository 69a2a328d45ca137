#pragma once

// The smoothing kernels. With q = r / h, and zero from q = 1 on,
//
//   Poly6:  W = poly6_peak (1 - q^2)^3         Spiky:  dW/dr = -spiky_slope (1 - q)^2
//
// Sums over pairs take only the factors in q, which stay near 1 at any scale.

#include "math/vec3.hpp"

namespace lissom::pbf {

/// [m^-D]
double poly6_peak(int dimensions, double radius);
/// [m^-(D + 1)]
double spiky_slope(int dimensions, double radius);

/// What one particle sees of another.
template <class T>
struct Pair {
  /// To this one from the other [m].
  Vec3<T> offset;
  /// [m^2]
  T distance2;
  /// (1 - q^2)^3
  T weight;
  /// (1 - q)^2
  T slope;
  /// slope / r. The gradient of Spiky is -spiky_slope * push * offset.
  T push;
};

template <class Real>
struct Kernel {
  Kernel() = default;
  explicit Kernel(double radius)
      : fall(static_cast<Real>(-1 / radius)),
        fall2(static_cast<Real>(-1 / (radius * radius))),
        least2(static_cast<Real>(1e-18 * radius * radius)) {}

  template <class T>
  HOST_DEVICE Pair<T> pair(const Vec3<T>& mine, const Vec3<T>& other) const {
    const Vec3<T>& offset = mine - other;
    const T& distance2 = dot_plus(offset, offset, T(least2));
    const T& distance = sqrt(distance2);
    const T& t = larger(T(0), fma(distance2, T(fall2), T(1)));
    const T& u = larger(T(0), fma(distance, T(fall), T(1)));
    return {offset, distance2, t * t * t, u * u, u * u / distance};
  }

  Real fall = 0;
  Real fall2 = 0;
  /// Keeps coincident particles from dividing by zero.
  Real least2 = 0;
};

/// Sums over a square or cubic lattice, as one of its particles sees it.
struct LatticeSums {
  /// Of `weight`, with the particle's own 1. The particle volume is 1 / (poly6_peak * weight).
  double weight = 0;
  /// Of slope^2.
  double slope2 = 0;
  /// Of push * offset.x^2 [m]: what the gradient of the field x comes out as.
  double gradient = 0;
};

LatticeSums lattice_sums(int dimensions, double spacing, double radius);

}  // namespace lissom::pbf
