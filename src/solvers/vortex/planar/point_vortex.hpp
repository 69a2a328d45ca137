#pragma once

#include <cfloat>
#include <numbers>
#include <type_traits>

#include "solvers/vortex/particles/particle.hpp"

namespace lissom::vortex {

/// Equation 5.7 of Zhang's thesis. A point vortex is a particle whose strength along z is its
/// circulation [m^2/s]. Nothing depends on z, and nothing is stretched.
struct PointVortex {
  static constexpr double factor = std::numbers::inv_pi / 2;

  template <class T, class Real>
  HOST_DEVICE static void add(Particle<T>& sum, const Particle<Real>& source,
                              const Particle<T>& target, Real core2) {
    // With no core, this keeps the weight of a vortex on itself finite, and so its term zero.
    constexpr Real least = std::is_same_v<Real, float> ? FLT_MIN : DBL_MIN;
    const T x = target.position.x - T(source.position.x);
    const T y = target.position.y - T(source.position.y);
    const T weight = T(Real(1)) / fma(x, x, fma(y, y, T(core2 + least)));
    sum.position.x = fma(weight, T(-source.strength.z) * y, sum.position.x);
    sum.position.y = fma(weight, T(source.strength.z) * x, sum.position.y);
  }
};

}  // namespace lissom::vortex
