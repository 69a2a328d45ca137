#pragma once

#include <span>
#include <vector>

namespace lissom::geometry {

/// How many points sample_b_spline() gives for each control point, or more if those are few.
constexpr int samples_in_span = 16;

/// Points on the cubic B-spline with even knots whose control points are `controls`, in rows of
/// `width` numbers. An open one starts and ends at its end points, and with two or three has a
/// lower degree. A closed one is periodic, and its last point is its first. Needs two rows.
std::vector<double> sample_b_spline(std::span<const double> controls, int width, bool closed);

}  // namespace lissom::geometry
