#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/motion.hpp"

namespace lissom::scene {

/// The optional map `motion`.
config::Key motion_key();

/// Takes the map that may hold `motion`. The pivot is `center` unless the motion names one.
geometry::Motion read_motion(const config::Value& owner, const Vec3<double>& center);

}  // namespace lissom::scene
