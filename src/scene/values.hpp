#pragma once

// Small readers and wordings that the kinds share.

#include <string>
#include <string_view>
#include <vector>

#include "config/value.hpp"
#include "geometry/motion.hpp"
#include "math/vec3.hpp"
#include "scene/dimensions.hpp"

namespace lissom::scene {

/// The items of an optional list or map.
std::vector<config::Value> items_of(const config::Value& config, std::string_view name);

/// "[1, 0.5]" or "[1, 0.5, 0]".
std::string point_text(const Vec3<double>& point, int dimensions = 3);

/// An angular velocity: three numbers, or one about z.
Vec3<double> read_spin(const config::Value& spin, Dimensions& dimensions);

/// From those of `rotate`, `center` and `translate` that a map has.
geometry::Pose<double> read_pose(const config::Value& key, Dimensions& dimensions);

}  // namespace lissom::scene
