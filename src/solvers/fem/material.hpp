#pragma once

// The materials, for scalars, packs and duals. `f` is the deformation gradient.

#include "math/dual.hpp"
#include "solvers/fem/law.hpp"
#include "solvers/fem/matrix.hpp"

namespace lissom::fem {

template <class T>
struct Moduli {
  /// Lame's parameters [Pa].
  T mu{};
  T lambda{};
  /// [s]
  T damping{};
};

/// What all lanes of a pack have in common.
struct Rule {
  Law law = Law::polynomial;
  bool damped = false;
  /// Whether the strain rate is the change of strain over the step just taken.
  bool lagged = false;
};

/// f = rotation * stretch. Where f is inverted, the least principal stretch is negative.
template <class T, int D>
struct Polar {
  Mat<T, D> rotation;
  T stretch_trace;
};

template <class T>
HOST_DEVICE Polar<T, 2> polar(const Mat<T, 2>& f, const Mat<T, 2>& cof, const T& /*det*/) {
  Mat<T, 2> sum = f + cof;
  const T t = sqrt(at_least(dot(sum.x, sum.x), 1e-12));
  return {(T(1) / t) * sum, t};
}

/// The trace t is the largest root of (t^2 - |f|^2)^2 - 8 t det f - 4 |cof f|^2, and the rotation
/// is its derivative by f. That needs no branch, unlike a singular value decomposition.
template <class T>
HOST_DEVICE Polar<T, 3> polar(const Mat<T, 3>& f, const Mat<T, 3>& cof, const T& det) {
  const T f2 = squared_norm(f);
  const T cof2 = at_least(squared_norm(cof), 1e-24);
  const T det2 = det + det;
  // An upper bound, exact for equal stretches, from which Halley's method falls to the root.
  T t = sqrt(f2 + sqrt(T(12) * cof2));
  for (int k = 0; k < 6; ++k) {
    const T half = T(0.5) * fms(t, t, f2);
    const T value = fms(half, half, cof2) - det2 * t;
    const T slope = fms(t + t, half, det2);
    t = t - value * slope / at_least(fms(slope, slope, value * fma(t, t, half)), 1e-10);
  }
  const T scale = T(1) / at_least(fms(t, fms(t, t, f2), det2), 1e-5);
  Mat<T, 3> right = plus_diagonal(T(-2) * (transpose(f) * f), fma(t, t, f2));
  return {scale * product_plus(f, right, (t + t) * cof), t};
}

/// The first Piola-Kirchhoff stress, elastic and viscous. `rate` is that of f, and `lag` half the
/// step. The logarithmic law gives NaN where f is inverted.
template <class T, int D>
HOST_DEVICE Mat<T, D> stress(const Mat<T, D>& f, const Mat<T, D>& rate, const Moduli<T>& m,
                             Rule rule, const T& lag) {
  Mat<T, D> cof = cofactor(f);
  const T det = dot(f.x, cof.x);
  // Every law is `along` * f + `rest`.
  T along = m.mu;
  Mat<T, D> rest;
  if (rule.law == Law::polynomial) {
    rest = fms(m.lambda + m.mu, det - T(1), m.mu) * cof;
  } else if (rule.law == Law::logarithmic) {
    rest = (fms(m.lambda, logarithm(det), m.mu) / det) * cof;
  } else {
    Polar<T, D> parts = polar(f, cof, det);
    along = m.mu + m.mu;
    rest = fms(m.lambda, parts.stretch_trace - T(D), along) * parts.rotation;
  }
  if (!rule.damped) return fma(along, f, rest);

  Mat<T, D> midway = f;
  if (rule.lagged) midway = fma(T(0) - lag, rate, f);
  Mat<T, D> w = transpose(midway) * rate;
  Mat<T, D> shear = (m.damping * m.mu) * (w + transpose(w));
  return product_plus(f, plus_diagonal(shear, fma(m.damping * m.lambda, trace(w), along)), rest);
}

template <int D>
Mat<double, D> green_strain(const Mat<double, D>& f) {
  return 0.5 * plus_diagonal(transpose(f) * f, -1.0);
}

/// [J/m^3], zero at rest.
template <int D>
double energy_density(const Mat<double, D>& f, const Moduli<double>& m, Law law) {
  const Mat<double, D> cof = cofactor(f);
  const double det = dot(f.x, cof.x);
  // Terms of order 1 cancel in the laws, which leaves only rounding at the strains of a metal.
  // There
  // all of them are Hooke's, to within the strain itself.
  if (const Mat<double, D> e = green_strain(f); det > 0 && squared_norm(e) < 1e-10) {
    return m.mu * squared_norm(e) + m.lambda / 2 * trace(e) * trace(e);
  }
  const double stretching = squared_norm(f) - D;
  if (law == Law::corotated) {
    const double growth = polar(f, cof, det).stretch_trace - D;
    return m.mu * (stretching - 2 * growth) + m.lambda / 2 * growth * growth;
  }
  const bool polynomial = law == Law::polynomial;
  const double growth = polynomial ? det - 1 : logarithm(det);
  const double bulk = polynomial ? m.lambda + m.mu : m.lambda;
  return m.mu * (stretching / 2 - growth) + bulk / 2 * growth * growth;
}

}  // namespace lissom::fem
