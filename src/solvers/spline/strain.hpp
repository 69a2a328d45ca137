#pragma once

// The strains at a point of a beam, and the gradient of their energy; docs/spline-method.md has
// the equations. Primes are derivatives by the length at rest.

#include "math/vec3.hpp"

namespace lissom::spline {

/// What bending and twisting depend on, or the derivatives of their energy by it.
template <class T>
struct Local {
  /// r' and r''.
  Vec3<T> slope;
  Vec3<T> bend;
  T roll{};
  T roll_slope{};
};

/// A frame as it was after the last step. The roll counts from its normal, carried along.
template <class T>
struct Reference {
  Vec3<T> tangent;
  Vec3<T> tangent_slope;
  Vec3<T> normal;
  /// Of the normal about the tangent [rad/m].
  T twist{};
};

/// The frame of a section.
template <class T>
struct Frame {
  Vec3<T> tangent;
  Vec3<T> normal;
  /// The normal after the roll, and tangent x director.
  Vec3<T> director;
  Vec3<T> across;
  /// The turn from the reference tangent: its axis times the tangent of half its angle.
  Vec3<T> swing;
  /// 1 / |r'|, and 1 / (1 + the cosine of that turn).
  T shrink{};
  T nearness{};
};

/// Singular only where the tangent has turned round since the reference.
template <class T>
[[gnu::always_inline]] inline Frame<T> frame_of(const Vec3<T>& slope, const T& cosine,
                                                const T& sine, const Vec3<T>& old_tangent,
                                                const Vec3<T>& old_normal) {
  const T length = norm(slope);
  const T shrink = T(1.0) / length;
  const Vec3<T> tangent = shrink * slope;
  // Not from the tangent, so that the two divisions run side by side.
  const T nearness = length / (length + dot(old_tangent, slope));
  const Vec3<T> normal =
      fma(T(0.0) - dot(old_normal, tangent) * nearness, old_tangent + tangent, old_normal);
  const Vec3<T> director = fma(cosine, normal, sine * cross(tangent, normal));
  return {.tangent = tangent,
          .normal = normal,
          .director = director,
          .across = cross(tangent, director),
          .swing = nearness * cross(old_tangent, tangent),
          .shrink = shrink,
          .nearness = nearness};
}

template <class T>
struct Strain {
  Frame<T> frame;
  Vec3<T> tangent_slope;
  /// The rates of turning about the director, across it, and about the tangent [1/m].
  Vec3<T> rates;
};

/// `cosine` and `sine` are those of the roll.
template <class T>
[[gnu::always_inline]] inline Strain<T> strain_of(const Local<T>& at, const T& cosine,
                                                  const T& sine, const Reference<T>& old) {
  // GCC 12 would keep a large const struct in memory, here and in the loops over spans.
  Frame<T> f = frame_of(at.slope, cosine, sine, old.tangent, old.normal);
  const Vec3<T> turning = f.shrink * fma(T(0.0) - dot(at.bend, f.tangent), f.tangent, at.bend);
  return {.frame = f,
          .tangent_slope = turning,
          .rates = {T(0.0) - dot(turning, f.across), dot(turning, f.director),
                    at.roll_slope + old.twist - dot(f.swing, old.tangent_slope + turning)}};
}

/// The moments about the same three axes, for stiffnesses and natural rates about them.
template <class T>
[[gnu::always_inline]] inline Vec3<T> moments_of(const Vec3<T>& rates, const Vec3<T>& stiffness,
                                                 const Vec3<T>& natural) {
  const Vec3<T> change = rates - natural;
  return {stiffness.x * change.x, stiffness.y * change.y, stiffness.z * change.z};
}

/// The derivatives of the rates, each times its moment.
template <class T>
[[gnu::always_inline]] inline Local<T> bending_gradient(const Local<T>& at, const Strain<T>& strain,
                                                        const Vec3<T>& moments,
                                                        const Reference<T>& old) {
  const Frame<T>& f = strain.frame;
  const Vec3<T> moment = fma(moments.x, f.director, moments.y * f.across);
  const T torsion = moments.z;
  const T by_roll = moments.x * strain.rates.y - moments.y * strain.rates.x;
  const T work = moments.x * strain.rates.x + moments.y * strain.rates.y;
  const Vec3<T> both = old.tangent_slope + strain.tangent_slope;
  const Vec3<T> by_tangent =
      fma(torsion * dot(f.tangent, at.bend) * f.shrink - by_roll, f.swing,
          (torsion * f.nearness) * fma(dot(f.swing, both), old.tangent, cross(old.tangent, both)));
  const T along =
      torsion * dot(f.swing, strain.tangent_slope) - (work + work) - dot(f.tangent, by_tangent);
  return {
      .slope = f.shrink * fma(along, f.tangent, fma(f.shrink, cross(at.bend, moment), by_tangent)),
      .bend = f.shrink * fma(T(0.0) - torsion, f.swing, cross(moment, f.tangent)),
      .roll = by_roll,
      .roll_slope = torsion};
}

}  // namespace lissom::spline
