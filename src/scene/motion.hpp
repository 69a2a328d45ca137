#pragma once

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/motion.hpp"
#include "scene/dimensions.hpp"

namespace lissom::scene {

/// The optional map `motion`.
config::Key motion_key();
/// The same for a kind that is 2D or 3D by the length of its vectors, with `oscillate` besides.
config::Key motion_key_2d3d();

/// Takes the map that may hold `motion`. The pivot is `center` unless the motion names one.
geometry::Motion read_motion(const config::Value& owner, const Vec3<double>& center);
/// In 2D the pivot has z = 0.
geometry::Motion read_motion(const config::Value& owner, const Vec3<double>& center,
                             Dimensions& dimensions);

}  // namespace lissom::scene
