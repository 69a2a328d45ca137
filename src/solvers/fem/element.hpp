#pragma once

// The forces of one element or spring, for scalars and packs. A field of nodes is passed as a
// function from the corner to its Vec3.

#include "solvers/fem/material.hpp"

namespace lissom::fem {

/// An element at rest, in axes of its own: the first along its first edge, and the second in the
/// plane of two. An isotropic material cannot tell, and the zeros save a sixth of the products.
template <class T, int D>
struct Shape {
  Mat<T, D> axes;
  /// Of the matrix of edges from corner 0 [1/m]. It is upper triangular.
  Mat<T, D> inverse;
  T volume;
};

constexpr HOST_DEVICE int shape_numbers(int dimensions) { return dimensions == 2 ? 8 : 16; }

template <class T, int D, class Number>
HOST_DEVICE Shape<T, D> shape_from(const Number& n) {
  if constexpr (D == 2) {
    return {{{n(0), n(1)}, {n(2), n(3)}}, {{n(4), T(0)}, {n(5), n(6)}}, n(7)};
  } else {
    return {{{n(0), n(1), n(2)}, {n(3), n(4), n(5)}, {n(6), n(7), n(8)}},
            {{n(9), T(0), T(0)}, {n(10), n(11), T(0)}, {n(12), n(13), n(14)}},
            n(15)};
  }
}

template <class T, int D, class Field>
HOST_DEVICE Mat<T, D> edges(const Field& field) {
  Vec3<T> base = field(0);
  Vec3<T> a = field(1) - base;
  Vec3<T> b = field(2) - base;
  if constexpr (D == 2) {
    return {{a.x, a.y}, {b.x, b.y}};
  } else {
    return {a, b, field(3) - base};
  }
}

template <class T, int D, class Field>
HOST_DEVICE Mat<T, D> gradient(const Shape<T, D>& shape, const Field& field) {
  Mat<T, D> e = edges<T, D>(field);
  const Mat<T, D>& b = shape.inverse;
  if constexpr (D == 2) {
    return {b.x.x * e.x, fma(b.y.x, e.x, b.y.y * e.y)};
  } else {
    return {b.x.x * e.x, fma(b.y.x, e.x, b.y.y * e.y),
            fma(b.z.x, e.x, fma(b.z.y, e.y, b.z.z * e.z))};
  }
}

/// The deformation gradient by the element's own axes.
template <class T, int D, class Field>
HOST_DEVICE Mat<T, D> deformation(const Shape<T, D>& shape, const Field& offsets) {
  Mat<T, D> e = edges<T, D>(offsets);
  const Mat<T, D>& b = shape.inverse;
  const Mat<T, D>& q = shape.axes;
  if constexpr (D == 2) {
    return {fma(b.x.x, e.x, q.x), fma(b.y.x, e.x, fma(b.y.y, e.y, q.y))};
  } else {
    return {fma(b.x.x, e.x, q.x), fma(b.y.x, e.x, fma(b.y.y, e.y, q.y)),
            fma(b.z.x, e.x, fma(b.z.y, e.y, fma(b.z.z, e.z, q.z)))};
  }
}

/// The stress times minus the volume at rest [J].
template <class T, int D, class Offsets, class Velocities>
HOST_DEVICE Mat<T, D> weighted_stress(const Shape<T, D>& shape, const Moduli<T>& m, Rule rule,
                                      const T& lag, const Offsets& offsets,
                                      const Velocities& velocities) {
  Mat<T, D> rate;
  if (rule.damped) rate = gradient(shape, velocities);
  const T weight = T(0) - shape.volume;
  Moduli<T> weighted{weight * m.mu, weight * m.lambda, m.damping};
  return stress(deformation(shape, offsets), rate, weighted, rule, lag);
}

/// How far a direction moves the offsets and the velocities.
template <class T>
struct Blend {
  T offsets{};
  T velocities{};
};

/// The derivative of weighted_stress in a direction.
template <class T, int D, class Field>
HOST_DEVICE Mat<T, D> stress_tangent(const Shape<T, D>& shape, const Moduli<T>& m, Rule rule,
                                     const T& lag, const Field& offsets, const Field& velocities,
                                     const Field& direction, const Blend<T>& blend) {
  Mat<T, D> change = gradient(shape, direction);
  const auto varied = [&](const Mat<T, D>& at, const T& by) {
    return by_entry<Dual<T>, D>([&](const T& a, const T& b) { return Dual<T>(a, by * b); }, at,
                                change);
  };
  const auto constant = [](const T& a) { return Dual<T>(a, T(0)); };
  Mat<Dual<T>, D> rate;
  if (rule.damped) rate = varied(gradient(shape, velocities), blend.velocities);
  const T weight = T(0) - shape.volume;
  Moduli<Dual<T>> weighted{constant(weight * m.mu), constant(weight * m.lambda),
                           constant(m.damping)};
  Mat<Dual<T>, D> p = stress(varied(deformation(shape, offsets), blend.offsets), rate, weighted,
                             rule, constant(lag));
  return by_entry<T, D>([](const Dual<T>& a) { return a.slope; }, p);
}

/// Calls take(corner, force) for each corner in turn, with the force [N] of a weighted stress.
template <class T, int D, class Take>
HOST_DEVICE void hand_out(const Shape<T, D>& shape, const Mat<T, D>& weighted, const Take& take) {
  const Mat<T, D>& b = shape.inverse;
  if constexpr (D == 2) {
    Vec2<T> first = fma(b.x.x, weighted.x, b.y.x * weighted.y);
    Vec2<T> second = b.y.y * weighted.y;
    take(0, Vec3<T>{T(0) - first.x - second.x, T(0) - first.y - second.y, T(0)});
    take(1, Vec3<T>{first.x, first.y, T(0)});
    take(2, Vec3<T>{second.x, second.y, T(0)});
  } else {
    Vec3<T> first = fma(b.x.x, weighted.x, fma(b.y.x, weighted.y, b.z.x * weighted.z));
    Vec3<T> second = fma(b.y.y, weighted.y, b.z.y * weighted.z);
    Vec3<T> third = b.z.z * weighted.z;
    take(0, Vec3<T>{} - third - second - first);
    take(1, first);
    take(2, second);
    take(3, third);
  }
}

template <class T>
struct SpringLaw {
  /// From the first end to the second, at rest [m].
  Vec3<T> span;
  T stiffness{};
  T damping{};
  T rest_length{};
};

/// On the first end [N]. `offset` and `velocity` are those of the second end less the first's.
template <class T>
HOST_DEVICE Vec3<T> spring_force(const SpringLaw<T>& law, const Vec3<T>& offset,
                                 const Vec3<T>& velocity, const T& lag) {
  const auto length_of = [](const Vec3<T>& a) { return sqrt(at_least(dot(a, a), 1e-30)); };
  Vec3<T> now = law.span + offset;
  Vec3<T> midway = now - lag * velocity;
  const T length = length_of(now);
  const T rate = T(2) * dot(midway, velocity) / (length + length_of(midway - lag * velocity));
  return (fma(law.stiffness, length - law.rest_length, law.damping * rate) / length) * now;
}

template <class T>
HOST_DEVICE Vec3<T> spring_tangent(const SpringLaw<T>& law, const Vec3<T>& offset,
                                   const Vec3<T>& velocity, const T& lag, const Vec3<T>& direction,
                                   const Blend<T>& blend) {
  const auto varied = [&](const Vec3<T>& at, const T& by) {
    return Vec3<Dual<T>>{
        {at.x, by * direction.x}, {at.y, by * direction.y}, {at.z, by * direction.z}};
  };
  const SpringLaw<Dual<T>> constant{varied(law.span, 0), Dual<T>(law.stiffness),
                                    Dual<T>(law.damping), Dual<T>(law.rest_length)};
  const Vec3<Dual<T>> force = spring_force(constant, varied(offset, blend.offsets),
                                           varied(velocity, blend.velocities), Dual<T>(lag));
  return {force.x.slope, force.y.slope, force.z.slope};
}

}  // namespace lissom::fem
