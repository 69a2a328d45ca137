#pragma once

#include <array>
#include <vector>

#include "math/random.hpp"
#include "math/vec3.hpp"

namespace lissom::geometry {

/// A smooth curve whose tangent leans away from its first direction by two angles. Each is the sum
/// of four sines of the arc length, with random amplitudes, phases and frequencies.
struct RandomCurve {
  Vec3<double> root;
  /// At the root, of length 1.
  Vec3<double> direction{1, 0, 0};
  double length = 1;
  /// The sines' frequencies are uniform in the four quarters from 0 to this many in the length.
  double waves = 1;
  /// The expected RMS of the lean about its middle [rad].
  double sway = 0;

  /// Two vectors of length 1, at right angles to each other and to the direction.
  std::array<Vec3<double>, 2> across() const;
  /// Of the polygon that points() gives.
  int edges() const;
  /// At even arc lengths, close enough for a spline. They depend on nothing but `key` without its
  /// step, and change smoothly with `waves` and `sway`.
  std::vector<Vec3<double>> points(RandomKey key) const;
};

}  // namespace lissom::geometry
