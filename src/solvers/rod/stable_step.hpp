#pragma once

#include <string>

#include "solvers/rod/model.hpp"

namespace lissom::rod {

/// What a run will ask of the rods, beside their weight and their state at the start.
struct Demands {
  /// [m/s^2]
  double gravity = 0;
  /// The largest pull that loads, or bodies that hang on a rod, may give [N].
  double force = 0;
  /// Of the fastest handle or body [m/s].
  double speed = 0;
  /// Of the fastest clamp [rad/s].
  double spin = 0;
};

/// [s] Both are infinite if nothing is stiff and nothing moves.
struct StableStep {
  /// Above it the rods are unstable as they start. It is exact for a straight, even rod, and errs
  /// on the low side for others.
  double limit = 0;
  /// Leaves room for the rods to stiffen as they bend, stretch and whip.
  double automatic = 0;
  /// What sets the limit: "bending at vertex 3 of rod 0".
  std::string cause;
};

StableStep stable_step(const Model& model, const Demands& demands);

}  // namespace lissom::rod
