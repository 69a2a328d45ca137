#pragma once

#include <cmath>

#include "math/vec3.hpp"

namespace lissom::vortex {

/// Three perpendicular unit vectors, right-handed.
struct Frame {
  Vec3<double> x{1, 0, 0};
  Vec3<double> y{0, 1, 0};
  Vec3<double> z{0, 0, 1};

  HOST_DEVICE Vec3<double> to_world(const Vec3<double>& v) const {
    return v.x * x + v.y * y + v.z * z;
  }
  HOST_DEVICE Vec3<double> from_world(const Vec3<double>& v) const {
    return {dot(v, x), dot(v, y), dot(v, z)};
  }
};

/// A frame whose z lies along `axis`, which may have any length but zero.
Frame frame_along(const Vec3<double>& axis);

/// A part of space in which things are made or kept.
struct Region {
  enum class Shape : unsigned char { box, ball, cylinder, torus };

  Shape shape = Shape::box;
  Vec3<double> center;
  Frame frame;
  /// Half the sides of the enclosing box, along the frame. Zero flattens a box or a cylinder. For a
  /// torus, z is the radius of the tube and x - z that of its centre line.
  Vec3<double> half;

  HOST_DEVICE bool contains(const Vec3<double>& point) const {
    const Vec3<double> p = frame.from_world(point - center);
    if (std::fabs(p.x) > half.x || std::fabs(p.y) > half.y || std::fabs(p.z) > half.z) return false;
    const double across2 = p.x * p.x + p.y * p.y;
    if (shape == Shape::ball) return across2 + p.z * p.z <= half.x * half.x;
    if (shape == Shape::cylinder) return across2 <= half.x * half.x;
    const double off_line = sqrt(across2) - (half.x - half.z);
    return shape == Shape::box || off_line * off_line + p.z * p.z <= half.z * half.z;
  }
};

}  // namespace lissom::vortex
