#include "studies/manipulation/arm.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace lissom::manipulation {
namespace {

using Point = Vec3<double>;
using Pose = geometry::Pose<double>;
/// A vector for each joint.
using Columns = std::array<Point, 7>;
constexpr double pi = std::numbers::pi;

/// The maker's Denavit-Hartenberg parameters, in Craig's convention: a [m], alpha in quarter turns,
/// and d [m].
struct Link {
  double a;
  int alpha;
  double d;
};
constexpr std::array<Link, 7> links{{{0, 0, 0.333},
                                     {0, -1, 0},
                                     {0, 1, 0.316},
                                     {0.0825, 1, 0},
                                     {-0.0825, -1, 0.384},
                                     {0, 1, 0},
                                     {0.088, 1, 0}}};
/// From the last joint to the flange, and on to the fingertips [m].
constexpr double hand_length = 0.107 + 0.1034;
/// Of the hand on the flange [rad].
constexpr double hand_turn = -pi / 4;

/// A real arm stops with a fault at its limits, so these much of them stay unused: [rad], and a
/// share of the speed.
constexpr double spare_angle = 0.01;
constexpr double spare_speed = 0.01;

void turn_about_z(geometry::Rotation<double>& frame, double angle) {
  const double c = std::cos(angle), s = std::sin(angle);
  frame = {c * frame.x + s * frame.y, c * frame.y - s * frame.x, frame.z};
}

struct Chain {
  Pose hand;
  /// How the hand turns and moves as each joint does.
  Columns turns;
  Columns moves;
};

Chain chain_of(const Arm& arm, const Joints& joints) {
  Chain chain;
  Point& place = chain.hand.position = arm.base;
  geometry::Rotation<double>& frame = chain.hand.rotation;
  Columns places;
  for (int k = 0; k < 7; ++k) {
    const auto& [a, alpha, d] = links[k];
    if (alpha != 0) frame = {frame.x, alpha * frame.z, -alpha * frame.y};
    places[k] = place += a * frame.x + d * frame.z;
    chain.turns[k] = frame.z;
    turn_about_z(frame, joints[k] + (k == 0 ? arm.heading : 0) + (k == 6 ? hand_turn : 0));
  }
  place += hand_length * frame.z;
  for (int k = 0; k < 7; ++k) chain.moves[k] = cross(chain.turns[k], place - places[k]);
  return chain;
}

/// The rows of J^T (J J^T + damping)^-1.
Columns pseudoinverse(const Columns& columns, double damping) {
  Point x{damping, 0, 0}, y{0, damping, 0}, z{0, 0, damping};
  for (const Point& column : columns) {
    x += column.x * column;
    y += column.y * column;
    z += column.z * column;
  }
  const double volume = dot(x, cross(y, z));
  const geometry::Rotation<double> inverse{cross(y, z) / volume, cross(z, x) / volume,
                                           cross(x, y) / volume};
  Columns rows;
  for (int k = 0; k < 7; ++k) rows[k] = inverse.apply(columns[k]);
  return rows;
}

/// The least change that shifts the hand, and then turns it as far as that leaves free. Damping
/// grows with each error, which keeps a stretched arm from shaking.
Joints change_for(const Chain& chain, const Point& shift, Point turn) {
  const Columns shifting = pseudoinverse(chain.moves, 1e-6 + 0.5 * norm(shift));
  Joints change;
  for (int k = 0; k < 7; ++k) change[k] = dot(shifting[k], shift);
  if (turn == Point{}) return change;
  const double damping = 1e-4 + 2 * norm(turn);
  Columns in_place = chain.turns;
  for (int k = 0; k < 7; ++k) {
    turn += -change[k] * chain.turns[k];
    for (int j = 0; j < 7; ++j) in_place[k] += -dot(shifting[j], chain.moves[k]) * chain.turns[j];
  }
  const Columns turning = pseudoinverse(in_place, damping);
  for (int k = 0; k < 7; ++k) change[k] += dot(turning[k], turn);
  return change;
}

/// One step of Newton's method. The joint that would pass a bound first stops there, and the others
/// make up for it.
void improve(Joints& joints, Chain chain, Point shift, Point turn, const Joints& low,
             const Joints& high) {
  const bool turns = turn != Point{};
  while (true) {
    const Joints change = change_for(chain, shift, turn);
    int first = -1;
    double least = 1;
    for (int k = 0; k < 7; ++k) {
      const double room = (change[k] < 0 ? low[k] : high[k]) - joints[k];
      if (std::abs(room) >= least * std::abs(change[k])) continue;
      first = k;
      least = room / change[k];
    }
    if (first < 0) {
      for (int k = 0; k < 7; ++k) joints[k] = std::clamp(joints[k] + change[k], low[k], high[k]);
      return;
    }
    const double bound = change[first] < 0 ? low[first] : high[first];
    const double taken = bound - std::exchange(joints[first], bound);
    shift += -taken * std::exchange(chain.moves[first], {});
    turn += (turns ? -taken : 0) * std::exchange(chain.turns[first], {});
  }
}

}  // namespace

Pose Arm::hand(const Joints& joints) const { return chain_of(*this, joints).hand; }

Joints Arm::follow(const Joints& joints, const Pose& target, double time) const {
  Joints low, high;
  for (int k = 0; k < 7; ++k) {
    const double most = (1 - spare_speed) * highest_speeds[k] * time;
    low[k] = std::max(joints[k] - most, std::min(joints[k], lowest_angles[k] + spare_angle));
    high[k] = std::min(joints[k] + most, std::max(joints[k], highest_angles[k] - spare_angle));
  }
  constexpr int turning_rounds = 4, rounds = 8;
  Joints next = joints;
  for (int round = 0; round < rounds; ++round) {
    const Chain chain = chain_of(*this, next);
    const geometry::Rotation<double>&is = chain.hand.rotation, &wanted = target.rotation;
    const Point shift = target.position - chain.hand.position;
    const Point turn =
        round < turning_rounds
            ? 0.5 * (cross(is.x, wanted.x) + cross(is.y, wanted.y) + cross(is.z, wanted.z))
            : Point{};
    if (!is_finite(shift + turn) || (norm(shift) < 1e-6 && norm(turn) < 1e-5)) break;
    improve(next, chain, shift, turn, low, high);
  }
  return next;
}

Joints Arm::reach(const Pose& target) const {
  const Point offset = target.position - base;
  const double bearing = std::atan2(offset.y, offset.x);
  const double yaw = std::atan2(target.rotation.x.y, target.rotation.x.x);
  // The hand points down, above the target's side of the base.
  Joints joints{bearing - heading, 0, 0, -2, 0, 2, bearing - yaw - hand_turn};
  for (const int k : {0, 6}) {
    joints[k] = std::clamp(std::remainder(joints[k], 2 * pi), lowest_angles[k] + spare_angle,
                           highest_angles[k] - spare_angle);
  }
  for (int step = 0; step < 40; ++step) {
    const Joints next = follow(joints, target, 0.2);
    if (next == joints) break;
    joints = next;
  }
  return joints;
}

geometry::Rotation<double> pointing_down(double yaw) {
  const double c = std::cos(yaw), s = std::sin(yaw);
  return {{c, s, 0}, {s, -c, 0}, {0, 0, -1}};
}

}  // namespace lissom::manipulation
