#pragma once

// The smoothing kernels. With q = r / h, and each bracket taken as zero where it is negative,
//
//   cubic spline   (1 - q)^3 - (1 - 2 q)^3 / 2
//   Poly6          (1 - q^2)^3
//   Spiky          (1 - q)^3
//
// times a scale that makes the integral 1. Sums over pairs leave the scales out, and so stay near 1
// in any units.

#include "math/vec3.hpp"

namespace lissom::pbf {

// [m^-D]
double cubic_scale(int dimensions, double radius);
double poly6_scale(int dimensions, double radius);
double spiky_scale(int dimensions, double radius);

/// What gives the density and its gradient: the cubic spline both, Poly6 and Spiky, or Poly6 both.
enum class KernelKind : unsigned char { cubic, poly6_spiky, poly6 };

/// What one particle sees of another.
template <class T>
struct Pair {
  /// To this one from the other [m].
  Vec3<T> offset;
  /// [m^2]
  T distance2;
  /// [m]
  T distance;
  /// Of the chosen kind: the kernel, and its derivative by q over -3.
  T density;
  T slope;
  /// The same of Poly6 and of Spiky, whatever the kind.
  T poly6;
  T spiky_slope;

  /// Times the offset, this is the slope as a vector.
  HOST_DEVICE T push() const { return slope / distance; }
};

/// But for the slope of Poly6, all kinds are one formula with other coefficients.
template <class Real>
struct Kernel {
  Kernel() = default;
  Kernel(double radius, KernelKind kind)
      : fall(static_cast<Real>(-1 / radius)),
        fall2(static_cast<Real>(-1 / (radius * radius))),
        core(kind == KernelKind::cubic ? 1 : -1),
        density_fall(kind == KernelKind::cubic ? fall : 0),
        density_fall2(kind == KernelKind::cubic ? 0 : fall2),
        least2(static_cast<Real>(1e-18 * radius * radius)),
        follows_poly6(kind == KernelKind::poly6) {}

  template <class T>
  HOST_DEVICE Pair<T> pair(const Vec3<T>& mine, const Vec3<T>& other) const {
    const Vec3<T>& offset = mine - other;
    const T& r2 = dot_plus(offset, offset, T(least2));
    const T& r = sqrt(r2);
    const T& t = larger(T(0), fma(r2, T(fall2), T(1)));
    const T& u = larger(T(0), fma(r, T(fall), T(1)));
    const T& v = larger(T(0), fma(r, T(2 * fall), T(core)));
    const T& w = larger(T(0), fma(r, T(density_fall), fma(r2, T(density_fall2), T(1))));
    const T& slope = follows_poly6 ? T(-2 * fall) * r * t * t : fms(u, u, v * v);
    return {offset, r2, r, fma(T(Real(-0.5)), v * v * v, w * w * w), slope, t * t * t, u * u};
  }

  Real fall = 0;
  Real fall2 = 0;
  Real core = 0;
  Real density_fall = 0;
  Real density_fall2 = 0;
  /// Keeps coincident particles from dividing by zero.
  Real least2 = 0;
  bool follows_poly6 = false;
};

/// Sums over a square or cubic lattice, as one of its particles sees it.
struct LatticeSums {
  /// What a particle adds to its own density.
  double own = 0;
  /// These two include the particle itself.
  double poly6 = 0;
  double density = 0;
  /// Of slope^2.
  double slope2 = 0;
  /// Of push * offset.x^2 [m]: what the gradient of the field x comes out as.
  double gradient = 0;
  /// The particle volume V that gives the lattice its rest density [m^D].
  double volume = 0;
  /// V dW/dr is -steepness * slope [1/m].
  double steepness = 0;
};

LatticeSums lattice_sums(int dimensions, double spacing, double radius, KernelKind kind);

/// The most that an unrelaxed iteration corrects a wave of density on the lattice by, as a multiple
/// of that wave. Relaxation times this must stay below 2.
double largest_eigenvalue(int dimensions, double spacings, KernelKind kind);

}  // namespace lissom::pbf
