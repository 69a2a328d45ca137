#pragma once

#include <cstddef>

#include "math/vec3.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// Linear impulse per unit density [m^4/s]. Closed loops conserve it; for open lines it depends
/// on the origin.
template <class Real>
Vec3<double> impulse(const SegmentArrays<Real>& segments) {
  Vec3<double> sum;
  for (std::size_t j = 0; j < segments.circulation.size(); ++j) {
    sum += static_cast<double>(segments.circulation[j]) *
           cross(vec_cast<double>(segments.start[j]), vec_cast<double>(segments.end[j]));
  }
  return 0.5 * sum;
}

}  // namespace lissom::vortex
