#pragma once

#include <cmath>

#include "config/value.hpp"
#include "math/vec3.hpp"

namespace lissom::scene {

inline Vec3<double> read_vector(const config::Value& value) {
  const auto [x, y, z] = value.vector3();
  return {x, y, z};
}

/// A unit vector. Refuses zero.
inline Vec3<double> read_direction(const config::Value& value) {
  const Vec3<double> vector = read_vector(value);
  const double length = std::hypot(vector.x, vector.y, vector.z);
  if (length == 0) value.fail(value.path() + " is zero; expected a direction");
  return vector / length;
}

}  // namespace lissom::scene
