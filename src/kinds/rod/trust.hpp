#pragma once

// Signs that a case's numbers cannot be trusted.

#include "kinds/rod/output.hpp"

namespace lissom::kinds::rods {

/// The largest values over the frames so far. Each is warned of when it first passes its limit.
struct Extremes {
  /// [N]
  double tension = 0;
  /// Of an inextensible edge.
  double length_error = 0;
  /// Of a hinge that resists it, from its natural shape [rad].
  double bend = 0;
  /// Over the radius of the rod, or half the thickness of the body, that reaches in.
  double penetration = 0;
};

void watch(const Moment& now, Extremes& extremes, Report& report);
void report_extremes(const Extremes& extremes, Report& report);

}  // namespace lissom::kinds::rods
