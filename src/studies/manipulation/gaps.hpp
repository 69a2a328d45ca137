#pragma once

// Distances between surfaces [m], negative where they overlap. Those to a mesh are exact near it,
// and at least a sixteenth of its longest side further off. A gripper counts as its palm and wrist,
// without the fingers.

#include "studies/manipulation/measure.hpp"

namespace lissom::manipulation {

/// The least between any of `a` and any of `b`.
double gap_between(const Things& a, const Things& b, const Sight& sight);

/// From a point to the nearest of the bodies, grippers and floor among `things`.
double surface_distance(const Vec3<double>& point, const Things& things, const Sight& sight);

}  // namespace lissom::manipulation
