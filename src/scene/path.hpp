#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "geometry/motion.hpp"

namespace lissom::scene {

struct Waypoint {
  /// [s]
  double time = 0;
  /// From the start [m].
  Vec3<double> shift;
  /// The sum of the spin over time [rad].
  Vec3<double> turn;
};

/// Where a time lies among waypoints.
struct Leg {
  std::size_t from = 0;
  /// Of the way to the next. Zero from the last waypoint on.
  double share = 0;
};

/// Where a hold, a gripper or a body is at any time: a rigid motion, and on top of it straight legs
/// between waypoints.
struct Path {
  /// [m]
  Vec3<double> start;
  geometry::Motion motion;
  /// Null, or in rising time from one at time zero that has neither shift nor turn.
  std::shared_ptr<const std::vector<Waypoint>> waypoints;
  /// Whether `motion` or the waypoints have any spin.
  bool turns = false;
  /// Whether the waypoints are a random walk, which must last to the end of the run.
  bool is_walk = false;

  bool is_still() const { return !waypoints && motion.is_still(); }
  /// Whether it moves and turns at steady rates between waypoints.
  bool is_straight() const;
  /// Bounds: [m/s] and [rad/s].
  double top_speed() const;
  double top_spin() const;

  /// Needs waypoints.
  Leg leg(double time) const;
  Vec3<double> position(double time) const;
  /// The sum of the spin since time zero [rad].
  Vec3<double> turn(double time) const;
};

}  // namespace lissom::scene
