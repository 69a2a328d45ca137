#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/curve.hpp"

namespace lissom::scene {

/// The map `curve`.
config::Key curve_key();

/// The curve has a positive, finite length.
geometry::Curve read_curve(const config::Value& curve);

}  // namespace lissom::scene
