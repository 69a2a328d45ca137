#pragma once

// The kinematics of a Franka Emika Panda with its hand.

#include <array>

#include "geometry/motion.hpp"

namespace lissom::manipulation {

/// From the base to the wrist, in the maker's convention.
using Joints = std::array<double, 7>;

/// [rad]
inline constexpr Joints lowest_angles{-2.8973, -1.7628, -2.8973, -3.0718,
                                      -2.8973, -0.0175, -2.8973};
inline constexpr Joints highest_angles{2.8973, 1.7628, 2.8973, -0.0698, 2.8973, 3.7525, 2.8973};
/// [rad/s]
inline constexpr Joints highest_speeds{2.175, 2.175, 2.175, 2.175, 2.61, 2.61, 2.61};

/// An arm that stands upright. The pose of its hand is that of the point between the fingertips,
/// with z pointing out of the hand and the fingers closing along y. Velocities play no part.
struct Arm {
  /// [m]
  Vec3<double> base;
  /// From the world's x axis to the base's, about z [rad].
  double heading = 0;

  geometry::Pose<double> hand(const Joints& joints) const;

  /// Angles to start from, with the elbow up, that put the hand at `target`. Where none do, the
  /// position comes first: compare hand() with the target to tell.
  Joints reach(const geometry::Pose<double>& target) const;
  /// The angles nearest to `joints` that put the hand at `target`, as far as the joints can turn
  /// in `time` [s]. Again the position comes first, so a hand tilts to reach further.
  Joints follow(const Joints& joints, const geometry::Pose<double>& target, double time) const;
};

/// The axes of a hand that points down, with its x axis `yaw` [rad] from the world's about z.
geometry::Rotation<double> pointing_down(double yaw);

}  // namespace lissom::manipulation
