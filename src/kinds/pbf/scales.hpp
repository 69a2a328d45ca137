#pragma once

#include "kinds/pbf/case.hpp"

namespace lissom::kinds {

/// What a scene's motion may come to, from its start alone.
struct Scales {
  /// Round the fluid.
  geometry::Bounds fluid;
  /// Of gravity; without it, the speed squared over the fluid's size [m/s^2].
  double acceleration = 0;
  /// After a fall from the highest fluid to the lowest place, against the fastest solid [m/s].
  double speed = 0;
};

Scales find_scales(const PbfCase& from);

}  // namespace lissom::kinds
