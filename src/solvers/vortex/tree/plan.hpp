#pragma once

#include "base/index.hpp"

namespace lissom::vortex::tree {

inline constexpr int lowest_order = 3;
inline constexpr int highest_order = 12;

/// All the settings of one sum by the tree.
struct Plan {
  /// Chebyshev nodes along each axis of a cell.
  int order = 0;
  /// A cell is interpolated where its size is at most this share of the distance from its centre.
  double opening = 0;
  /// The relative error allowed to the Gauss rule along a segment.
  double quadrature_error = 0;
  /// Segments are summed in single precision where their cell's size is less than this times the
  /// gap to the targets.
  double rounding = 0;
  Index sources_in_leaf = 0;
  Index targets_in_leaf = 0;
  /// Whether the proxies are in single precision, whatever that of the segments.
  bool single = false;

  Index proxies() const { return Index{order} * order * order; }
};

/// The plan that leaves a relative error of about `aim` in a cloud of random segments.
Plan plan_for(double aim);

/// Whether the tree is likely to be faster than the direct sum.
bool repays(const Plan& plan, Index sources, Index targets);

}  // namespace lissom::vortex::tree
