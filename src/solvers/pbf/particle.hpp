#pragma once

#include "base/index.hpp"
#include "math/vec3.hpp"

namespace lissom::pbf {

/// All the state of a fluid particle. In 2D, z is zero throughout.
template <class Real>
struct Particle {
  Index id = 0;
  /// [m]
  Vec3<Real> position;
  /// [m/s]
  Vec3<Real> velocity;
  /// How far the last step's projection moved it from where it was predicted [m]. Velocities come
  /// from this and not from the change of position, which single precision resolves poorly.
  Vec3<Real> correction;
  /// Leaves no padding, whose bytes would reach checkpoints.
  Real unused = 0;
};

template <class Real>
struct Crowding {
  /// Over the rest density.
  Real density = 0;
  /// To the nearest other fluid particle [m]; about far_away if none is within the search.
  Real nearest = 0;
};

}  // namespace lissom::pbf
