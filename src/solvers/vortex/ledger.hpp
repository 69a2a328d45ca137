#pragma once

#include <array>
#include <cstddef>

#include "base/index.hpp"
#include "math/vec3.hpp"

namespace lissom::vortex {

/// All that changes the cloud other than its motion, in the order of a step.
enum class Operation : unsigned char {
  shed,
  push,
  decay,
  emit,
  force,
  split,
  merge,
  zero_length,
  weak,
  cull
};

/// What an operation has done since time zero.
struct Change {
  /// [m^4/s]
  Vec3<double> impulse;
  /// Added, less removed.
  Index segments = 0;
};

/// The accounts of a simulation.
struct Ledger {
  Index steps = 0;
  /// [s]
  double time = 0;
  std::array<Change, static_cast<std::size_t>(Operation::cull) + 1> changes{};
  /// The largest sampled error of a sum: of all, and of those since it was last taken.
  double largest_error = 0;
  double recent_error = 0;

  Change& operator[](Operation operation) { return changes[static_cast<std::size_t>(operation)]; }
  const Change& operator[](Operation operation) const {
    return changes[static_cast<std::size_t>(operation)];
  }
};

}  // namespace lissom::vortex
