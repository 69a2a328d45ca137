#pragma once

#include "math/vec3.hpp"

namespace lissom::geometry {

template <class Real>
struct Rotation {
  /// Where the three axes point after it.
  Vec3<Real> x{1, 0, 0};
  Vec3<Real> y{0, 1, 0};
  Vec3<Real> z{0, 0, 1};

  HOST_DEVICE Vec3<Real> apply(const Vec3<Real>& v) const {
    return fma(v.x, x, fma(v.y, y, v.z * z));
  }
  HOST_DEVICE Vec3<Real> undo(const Vec3<Real>& v) const {
    return {dot(x, v), dot(y, v), dot(z, v)};
  }
};

template <class To, class From>
Rotation<To> rotation_cast(const Rotation<From>& rotation) {
  return {vec_cast<To>(rotation.x), vec_cast<To>(rotation.y), vec_cast<To>(rotation.z)};
}

/// Anticlockwise about `turn`, by its length [rad].
Rotation<double> rotation_by(const Vec3<double>& turn);

/// A rigid body at one instant. The body's own frame has its origin at the pivot.
template <class Real>
struct Pose {
  /// Of the pivot [m].
  Vec3<Real> position;
  Rotation<Real> rotation;
  /// Of the pivot [m/s].
  Vec3<Real> velocity;
  /// [rad/s]
  Vec3<Real> spin;

  HOST_DEVICE Vec3<Real> to_world(const Vec3<Real>& local) const {
    return position + rotation.apply(local);
  }
  HOST_DEVICE Vec3<Real> to_body(const Vec3<Real>& point) const {
    return rotation.undo(point - position);
  }
};

/// A prescribed motion: the pivot moves by velocity * t + stroke * sin(2 pi t / stroke_period), and
/// the body turns about one axis through it by the angle rate * t + amplitude * sin(2 pi t /
/// period).
struct Motion {
  /// At time zero [m].
  Vec3<double> pivot;
  /// [m/s]
  Vec3<double> velocity;
  /// A unit vector.
  Vec3<double> axis{0, 0, 1};
  /// [rad/s]
  double rate = 0;
  /// [rad]
  double amplitude = 0;
  /// [s]
  double period = 1;
  /// [m]
  Vec3<double> stroke{0, 0, 0};
  /// [s]
  double stroke_period = 1;

  bool is_still() const;
  /// The rotation since time zero, as its axis times its angle [rad].
  Vec3<double> turn(double time) const;
  Pose<double> pose(double time) const;
};

}  // namespace lissom::geometry
