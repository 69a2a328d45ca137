#pragma once

// What the explicit step keeps for each body. See autodiff/operation.hpp.

#include "autodiff/clock.hpp"
#include "math/select.hpp"
#include "solvers/rigid/model.hpp"

namespace lissom::rigid {

using autodiff::Clock;
using autodiff::Given;

/// Where the axes of a body's frame point.
template <class T>
struct Axes {
  Vec3<T> x;
  Vec3<T> y;
  Vec3<T> z;

  HOST_DEVICE Vec3<T> apply(const Vec3<T>& a) const { return fma(a.x, x, fma(a.y, y, a.z * z)); }
  HOST_DEVICE Vec3<T> undo(const Vec3<T>& a) const { return {dot(x, a), dot(y, a), dot(z, a)}; }
};

/// The square roots of Coulomb coefficients, so that those of a pair are products.
template <class T>
struct Roughness {
  T at_rest;
  T sliding;
};

/// The floor has one too, after the bodies.
template <class T>
struct BodyRecord {
  Vec3<T> position;
  Axes<T> axes;
  Vec3<T> velocity;
  Vec3<T> spin;
  /// Zero unless it is free: [1/kg], and along the world's axes [1/(kg m^2)].
  T inverse_mass;
  Symmetric<T> inverse_inertia;
  Roughness<T> roughness;
  /// While it moves: its turn [rad], and its angular momentum for each unit of mass [m^2/s].
  Vec3<T> turn;
  Vec3<T> momentum;
};

/// For each unit of mass, in the body's frame.
template <class T>
struct Inertia {
  static constexpr bool is_constant = true;

  Symmetric<T> tensor;
  Symmetric<T> inverse;
};

/// A shape in its body's frame [m]. Every primitive is a box of `half` its size about `center`,
/// grown by `rounding`. For a cylinder or a torus the box is a rectangle in x and z, which lies
/// `ring` from the axis and revolves about it. A cone is a cylinder that its side cuts.
template <class T>
struct Solid {
  static constexpr bool is_constant = true;

  Vec3<T> center;
  Vec3<T> half;
  T rounding;
  Vec3<T> axis;
  T ring;
  /// 1 or 0. The floor is flat.
  T revolves;
  T is_flat;
  /// Of a cone, and otherwise zero: half the length of its side, and that side's angle to the axis.
  T half_side;
  T side_cosine;
  T side_sine;
  /// Of a mesh's grid, which fills the box.
  T spacing;
  T inverse_spacing;
  /// Of a box about `center` that holds the solid or its grid, and of a ball about the pivot.
  Vec3<T> extent;
  T reach;
  /// See Body.
  T thickness;
  /// The radius with which its surface usually curves, and the points that an edge of a rod needs
  /// at least, if the solid has sharp edges to catch between two vertices.
  T curving;
  T fewest_points;
};

template <class T>
HOST_DEVICE inline Vec3<T> velocity_at(const BodyRecord<T>& body, const Vec3<T>& point) {
  return body.velocity + cross(body.spin, point - body.position);
}

/// How much a unit impulse at a point changes the velocity there [1/kg].
template <class T>
HOST_DEVICE inline Vec3<T> response(const BodyRecord<T>& body, const Vec3<T>& point,
                                    const Vec3<T>& direction) {
  Vec3<T> arm = point - body.position;
  return fma(body.inverse_mass, direction,
             cross(body.inverse_inertia * cross(arm, direction), arm));
}

/// [N s] Only a free body yields.
template <class T>
HOST_DEVICE inline void apply_impulse(BodyRecord<T>& body, const Vec3<T>& point,
                                      const Vec3<T>& impulse) {
  body.velocity = fma(body.inverse_mass, impulse, body.velocity);
  body.spin += body.inverse_inertia * cross(point - body.position, impulse);
}

}  // namespace lissom::rigid
