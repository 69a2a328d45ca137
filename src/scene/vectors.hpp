#pragma once

#include <cmath>
#include <string_view>

#include "config/key.hpp"
#include "config/value.hpp"
#include "math/vec3.hpp"
#include "scene/dimensions.hpp"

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

/// The member `name` of a map, or zero if it has none.
inline Vec3<double> read_or_zero(const config::Value& map, std::string_view name,
                                 Dimensions& dimensions) {
  return map.has(name) ? dimensions.read(map[name]) : Vec3<double>{};
}

inline config::Key optional_axis_key() {
  return config::vector3("axis", "1", "In 3D: of any length but zero. Otherwise z.").optional();
}

/// The unit vector that a rotation's map has as its `axis`, or z if it has none.
inline Vec3<double> read_axis(const config::Value& rotation, Dimensions& dimensions) {
  if (!rotation.has("axis")) return {0, 0, 1};
  dimensions.require_3d(rotation["axis"], "leave it out, since in 2D rotation is about z");
  return read_direction(rotation["axis"]);
}

}  // namespace lissom::scene
