#pragma once

#include <algorithm>
#include <vector>

namespace lissom::geometry {

/// A number that varies along a curve: linear between its knots, and constant beyond them.
struct Profile {
  struct Knot {
    /// Of the curve's length.
    double share = 0;
    double value = 0;
  };
  /// In order. Two at one share make a step. None means that the number was not given.
  std::vector<Knot> knots;

  bool is_given() const { return !knots.empty(); }

  double at(double share) const {
    const auto next = std::ranges::upper_bound(knots, share, {}, &Knot::share);
    if (next == knots.begin()) return next->value;
    const Knot& last = *(next - 1);
    if (next == knots.end()) return last.value;
    return last.value +
           (share - last.share) / (next->share - last.share) * (next->value - last.value);
  }

  double at_or(double share, double fallback) const { return is_given() ? at(share) : fallback; }
};

}  // namespace lissom::geometry
