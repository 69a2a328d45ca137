#pragma once

#include <vector>

#include "base/index.hpp"
#include "math/vec3.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// A closed polygon inscribed in a circle, anticlockwise about `axis`, which may have any length
/// but zero. The first vertex lies towards +x, or towards +y if the axis is within 25 degrees of x.
std::vector<Segment> ring(Vec3<double> center, Vec3<double> axis, double radius, double circulation,
                          Index segments);

}  // namespace lissom::vortex
