#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "studies/multicopter/design.hpp"

namespace lissom::multicopter {

/// What the drone should do from a time on, until the next goal.
struct Goal {
  /// [s]
  double from = 0;
  /// [m] At that time. It then moves with the velocity [m/s].
  Point position;
  Point velocity;
  /// Whether only the height counts, as when an attitude is held.
  bool drifts = false;
  /// [rad] The shape, then the attitude. The controller chooses those that are not given.
  std::vector<std::optional<double>> angles;

  Point position_at(double time) const { return position + (time - from) * velocity; }
  /// The part of a vector that the goal cares about.
  Point counted(const Point& vector, const Point& up) const {
    return drifts ? dot(vector, up) * up : vector;
  }
};

/// In the order of their times, of which the first is 0.
using Goals = std::vector<Goal>;

inline std::size_t goal_at(const Goals& goals, double time) {
  // A whole number of steps may fall a rounding error short of a goal's time.
  return std::ranges::upper_bound(goals, time + 1e-9, {}, &Goal::from) - goals.begin() - 1;
}

}  // namespace lissom::multicopter
