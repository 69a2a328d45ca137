#include "scene/values.hpp"

#include <fmt/core.h>

#include <numbers>

#include "scene/vectors.hpp"

namespace lissom::scene {

using config::Value;

std::vector<Value> items_of(const Value& config, std::string_view name) {
  return config.has(name) ? config[name].items() : std::vector<Value>{};
}

std::string point_text(const Vec3<double>& point, int dimensions) {
  if (dimensions == 2) return fmt::format("[{:g}, {:g}]", point.x, point.y);
  return fmt::format("[{:g}, {:g}, {:g}]", point.x, point.y, point.z);
}

Vec3<double> read_spin(const Value& spin, Dimensions& dimensions) {
  if (!spin.node().is_list()) return {0, 0, spin.real()};
  dimensions.require_3d(spin, "expected one number, since in 2D rotation is about z");
  return read_vector(spin);
}

geometry::Pose<double> read_pose(const Value& key, Dimensions& dimensions) {
  geometry::Pose<double> pose;
  if (key.has("rotate")) {
    const double angle = key["rotate"]["angle_deg"].real() * std::numbers::pi / 180;
    pose.rotation = geometry::rotation_by(angle * read_axis(key["rotate"], dimensions));
  }
  pose.position = read_or_zero(key, "center", dimensions);
  pose.position += read_or_zero(key, "translate", dimensions);
  return pose;
}

}  // namespace lissom::scene
