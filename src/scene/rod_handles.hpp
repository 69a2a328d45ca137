#pragma once

// The keys of what holds, drives and loads rods. docs/rod.md describes them.

#include <limits>

#include "config/key.hpp"
#include "config/value.hpp"

namespace lissom::scene {

/// Of an item of `rods`: root, tip, holds, loads and masses.
config::Keys handle_keys();
config::Key grippers_key();

struct Timing {
  static constexpr double never = std::numeric_limits<double>::infinity();

  /// A load grows from nothing at `start` to its full size at `start + ramp` [s].
  double start = 0;
  double ramp = 0;
  /// When a load stops or a gripper lets go [s].
  double end = never;

  /// Of a load's full size: the mean between two times [s], so that its impulse is exact.
  double load_share(double from, double to) const;
};

Timing read_timing(const config::Value& load, bool is_static);

}  // namespace lissom::scene
