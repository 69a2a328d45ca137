#pragma once

#include <vector>

#include "math/vec3.hpp"

namespace lissom::vortex {

/// A straight piece of vortex line. The flow turns anticlockwise about end - start.
struct Segment {
  Vec3<double> start;
  Vec3<double> end;
  /// [m^2/s]
  double circulation = 0;
};

enum class Kernel : unsigned char { rosenhead_moore, thesis };

struct Scene {
  /// Ends with equal coordinates are one vertex, and stay together.
  std::vector<Segment> segments;
  /// Fixed points at which the velocity is wanted.
  std::vector<Vec3<double>> probes;
  Vec3<double> freestream;
  /// [m], positive.
  double core_radius = 0;
  Kernel kernel = Kernel::rosenhead_moore;
};

/// Segments at one instant, in the scene's order.
template <class Real>
struct SegmentArrays {
  std::vector<Vec3<Real>> start;
  std::vector<Vec3<Real>> end;
  std::vector<Real> circulation;
};

}  // namespace lissom::vortex
