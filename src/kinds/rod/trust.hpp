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
  /// Of an elastic edge, either way.
  double strain = 0;
  /// The tension of an inextensible edge, over the most that an explicit step gives it.
  double load = 0;
  /// The distance of two holds of an inextensible rod, over its length between them.
  double tautness = 0;
};

/// A smooth natural shape with few edges to a turn is too stiff.
void warn_of_coarse_curves(std::span<const scene::DrawnRod> drawn, RodCase& into);

void watch(const Moment& now, Extremes& extremes, Report& report);
void report_extremes(const Extremes& extremes, Report& report);

}  // namespace lissom::kinds::rods
