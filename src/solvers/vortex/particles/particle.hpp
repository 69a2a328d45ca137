#pragma once

// What a vortex particle does to a point or to another particle, for scalars, packs and the GPU.
// docs/vortex-models.md has the equations.

#include <numbers>

#include "math/vec3.hpp"

namespace lissom::vortex {

/// Also holds the rates at which its two members change.
template <class T>
struct Particle {
  Vec3<T> position;
  /// The vorticity times the volume [m^3/s]: a segment's circulation times (end - start).
  Vec3<T> strength;
};

// A law adds one source's part to a sum of rates, which is then multiplied by its `factor`.

/// The Rosenhead-Moore velocity alone, for tracers and probes.
struct Advection {
  static constexpr double factor = std::numbers::inv_pi / 4;

  template <class T, class Real>
  HOST_DEVICE static void add(Particle<T>& sum, const Particle<Real>& source,
                              const Particle<T>& target, Real core2) {
    const Vec3<T> r = target.position - vec_cast<T>(source.position);
    const T s = dot_plus(r, r, T(core2));
    sum.position =
        fma(T(Real(1)) / (s * sqrt(s)), cross(vec_cast<T>(source.strength), r), sum.position);
  }
};

/// The velocity u, and the stretching (strength . grad) u of the classical scheme.
struct Stretching {
  static constexpr double factor = Advection::factor;

  template <class T, class Real>
  HOST_DEVICE static void add(Particle<T>& sum, const Particle<Real>& source,
                              const Particle<T>& target, Real core2) {
    const Vec3<T> strength = vec_cast<T>(source.strength);
    const Vec3<T> r = target.position - vec_cast<T>(source.position);
    const T s = dot_plus(r, r, T(core2));
    const T root = sqrt(s);
    const T weight = T(Real(1)) / (s * root);
    sum.position = fma(weight, cross(strength, r), sum.position);
    // weight * root is 1 / s, without a second division.
    const T along = T(Real(-3)) * (weight * root) * dot(target.strength, r);
    sum.strength = fma(weight, cross(strength, fma(along, r, target.strength)), sum.strength);
  }
};

}  // namespace lissom::vortex
