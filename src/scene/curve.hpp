#pragma once

#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/curve.hpp"

namespace lissom::scene {

/// The map `curve` of a vortex tube. A rod's has more: see scene/drawn_curves.hpp.
config::Key curve_key();

/// The curve has a positive, finite length.
geometry::Curve read_curve(const config::Value& curve);

/// The members `from`, `to` and `points`.
config::Keys listed_points_keys();
/// What those give, before any scale. None if the curve comes from elsewhere. A `to` counts only
/// beside `from`, since an override that replaces a line leaves it behind.
std::vector<Vec3<double>> read_listed_points(const config::Value& curve);

config::Key bend_key();
/// Takes the map that may hold `bend`.
geometry::Bend read_bend(const config::Value& curve, bool closed);

}  // namespace lissom::scene
