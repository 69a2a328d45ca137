#pragma once

// The distance to a body, as smooth as Newton's method needs it.

#include "solvers/implicit_rod/problem.hpp"

namespace lissom::implicit_rod {

/// From a point in the body's frame. The normal is the exact gradient, and is continuous near the
/// surface. That of a mesh is only about one long.
geometry::Distance<double> distance_to(const rigid::Body& body, const Vector& point);

}  // namespace lissom::implicit_rod
