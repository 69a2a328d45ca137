#pragma once

#include "geometry/centerline.hpp"
#include "solvers/strand/helix.hpp"

namespace lissom::strand {

/// The curve to fit, seen from the root and scaled to length 1. The line must outlive it.
class Target {
 public:
  Target(const geometry::Centerline& line, const Vector& root) : line_(&line), root_(root) {}

  Vector at(double share) const { return (line_->at(share) - root_) / line_->length(); }
  /// Of length 1. At a corner it halves the turn.
  Vector tangent(double share) const;

 private:
  const geometry::Centerline* line_;
  Vector root_;
};

/// The RMS distance between the two at equal shares of their lengths.
double distance_between(const Helix& helix, const Target& target);

}  // namespace lissom::strand
