#pragma once

#include <vector>

#include "math/vec3.hpp"

namespace lissom::geometry {

/// Displaces the point at distance s along a polyline of length S by
/// amplitude * cos(2 pi waves s / S + phase).
struct Bend {
  Vec3<double> amplitude;
  double waves = 0;
  double phase = 0;

  /// At s / S.
  Vec3<double> shift(double share) const;
};

/// A polyline, open or closed, with a sinusoidal bend on top.
class Curve {
 public:
  /// Repeated points do no harm. A closed curve returns from its last point to its first.
  Curve(std::vector<Vec3<double>> points, bool closed, const Bend& bend = {});

  bool closed() const { return closed_; }
  /// Of the polyline, before the bend.
  double length() const { return distances_.back(); }
  /// At a distance along the polyline, whose length must be positive. Beyond its ends a closed
  /// curve goes round again, and an open one stops.
  Vec3<double> at(double distance) const;

 private:
  std::vector<Vec3<double>> points_;
  /// From the first point to each.
  std::vector<double> distances_;
  Bend bend_;
  bool closed_;
};

}  // namespace lissom::geometry
