#pragma once

// A chain of equal masses under position-based dynamics. It is the teacher of the learned rope and
// runs that too; rods that stand for real ones are in solvers/rod.

#include <cstdint>
#include <vector>

#include "solvers/pbf/particle.hpp"
#include "solvers/pbf/rope_constraints.hpp"

namespace lissom::pbf {

struct Rope {
  /// The rest length of a segment [m].
  double spacing = 1;
  int iterations = 1;
  RopeConstraints constraints;
  /// By particle: 1 if it never moves.
  std::vector<std::uint8_t> pinned;
  /// [m/s^2] and [1/s]
  Vec3<double> gravity;
  double drag = 0;
};

/// C = length / spacing - 1, and C = sqrt(bending) sin(angle / 2).
RopeConstraints given_constraints(double bending);

void step_rope(const Rope& rope, double dt, std::vector<Particle<double>>& particles);

/// Of |length / spacing - 1| over the segments.
struct LengthError {
  double mean = 0;
  double largest = 0;
};

LengthError length_error(const Rope& rope, const std::vector<Particle<double>>& particles);

}  // namespace lissom::pbf
