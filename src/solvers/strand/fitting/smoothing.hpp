#pragma once

#include <optional>

#include "geometry/centerline.hpp"

namespace lissom::strand {

struct Smoothed {
  geometry::Centerline line;
  /// The RMS distance of the given points from it [m].
  double scatter = 0;
};

/// Noise lengthens a line through many points, and hides its tangents. This gives a line through
/// fewer and smoother ones, or nothing if the points do not zigzag.
std::optional<Smoothed> without_noise(const geometry::Centerline& line);

}  // namespace lissom::strand
