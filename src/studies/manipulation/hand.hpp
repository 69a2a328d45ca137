#pragma once

// How a gripper answers actions, and the reverse of that.

#include <array>
#include <span>

#include "studies/manipulation/task.hpp"

namespace lissom::manipulation {

/// A position [m], and a rotation vector [rad] from the axes that the hand had at its grasp.
struct Placing {
  Vec3<double> position;
  Vec3<double> turn;
};

/// All that moves of one gripper, or the derivatives by that.
struct Hand {
  Placing now;
  Placing target;
  Joints joints{};
  /// At the grasp, as pointing_down() takes it [rad].
  double yaw = 0;
};

/// The numbers that hand_numbers() gives: a position, a quaternion w, x, y, z, and the joints.
inline constexpr int hand_observations = 14;

/// Pointing down, with the fingers across the rod at these positions of its vertices.
Hand grasp(const Task& task, const Gripper& gripper, std::span<const Vec3<double>> positions);

/// Whether its joints put it where it is, to 0.1 mm, and if it holds an edge also to 0.01 rad.
bool arm_agrees(const Gripper& gripper, const Hand& hand);

/// One control step. If the arm cannot take the hand to where it would come, the hand stays, and
/// its target is put back there.
struct HandMove {
  HandMove(const Task& task, const Gripper& gripper, const Hand& from, const Placing& action);

  /// When a share of the way to the target is left.
  Placing at(double left) const;

  Hand before;
  Hand after;
  /// The target without limits [m].
  Vec3<double> wanted;
  bool is_taken = true;
};

/// The share of the way to its target that a hand has left after some frames.
double share_left(const Task& task, int frames);

/// The pose that the hand is told to have. The arm gives it this position, but may tilt a hand that
/// holds no edge.
geometry::Pose<double> pose_of(const Hand& hand);
std::array<double, hand_observations> hand_numbers(const Hand& hand);

// In reverse. `by` holds the derivatives of a loss by a hand.

void add_number_slopes(const Hand& hand, std::span<const double> by_numbers, Hand& by);
/// The derivative by a rotation vector, from that by a vector which it has turned.
Vec3<double> slope_by_turn(const Vec3<double>& turn, const Vec3<double>& vector,
                           const Vec3<double>& by_turned);
/// Takes `by` from after a move to before it, and returns the derivative by the action. `by_frames`
/// is by at() after each frame.
Placing undo_move(const Task& task, const Gripper& gripper, const HandMove& move,
                  std::span<const Placing> by_frames, Hand& by);

}  // namespace lissom::manipulation
