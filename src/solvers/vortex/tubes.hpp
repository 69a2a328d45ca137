#pragma once

#include <vector>

#include "base/index.hpp"
#include "geometry/curve.hpp"
#include "math/random.hpp"
#include "solvers/vortex/scene.hpp"

namespace lissom::vortex {

/// A chain of segments between evenly spaced points of the curve.
std::vector<Segment> filament(const geometry::Curve& curve, double circulation, Index segments);

/// How a tube's segments fill its core.
struct Scatter {
  /// [m] The mean vorticity falls as exp(-r^2 / radius^2) with the distance from the curve.
  double radius = 0;
  /// [m] Of each segment, along the curve.
  double length = 0;
};

/// Loose segments along the curve, one in each of `segments` equal stretches of it, at random
/// places in the core. Together they carry `circulation` through a section: exactly on average
/// along the tube, and to within two segments' share at any section away from open ends.
/// `random` names the tube; its element is not used.
std::vector<Segment> scattered_tube(const geometry::Curve& curve, double circulation,
                                    Index segments, const Scatter& scatter, RandomKey random);

}  // namespace lissom::vortex
