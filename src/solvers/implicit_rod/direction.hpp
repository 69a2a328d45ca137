#pragma once

// The step of one Newton iteration: downhill, and short enough to trust.

#include <optional>

#include "solvers/implicit_rod/contacts.hpp"
#include "solvers/implicit_rod/edges.hpp"

namespace lissom::implicit_rod {

/// What the iterations of one step know about a rod.
struct RodScales {
  /// Its loads and the force that bends it by about a radian [N].
  double load = 0;
  /// That and its largest tension [N].
  double force = 0;
  /// How far one iteration may move it [m].
  double stride = 0;
  /// The tension of add_shift() in the last iteration [N].
  double shift = 0;
  /// Whether a dead torque turns it so far that the signs of its stiffness say nothing.
  bool torqued = false;
};

struct Direction {
  Unknowns step;
  /// The share of it that turns no edge too far.
  double share = 1;
  /// By rod: whether it has a mode of negative stiffness.
  std::vector<bool> unstable;
  /// Whether the step closes just the touches that it took to be closed.
  bool consistent = true;
};

/// Leaves the system factorised and each rod's shift as used. Nothing if the matrix is not finite.
std::optional<Direction> find_direction(const Tables& tables, const Problem& problem,
                                        const Iterate& iterate, std::span<const Stretch> stretches,
                                        std::span<RodScales> scales, Contacts& contacts,
                                        LinearSystem& system);

/// The largest of a step on one rod.
struct Extent {
  /// Of an edge's tangent, and about it [rad].
  double swing = 0;
  double turn = 0;
  /// [m]
  double move = 0;
  double strain = 0;
};
std::vector<Extent> extents_of(const Tables& tables, const rod::State& state, const Unknowns& step);

/// Adds to the step of each chosen rod a little of its softest mode, which leads off an unstable
/// equilibrium. The system is as find_direction() left it.
void add_softest_modes(const Tables& tables, const Problem& problem, const rod::State& state,
                       const LinearSystem& system, const std::vector<bool>& chosen, Unknowns& step);

}  // namespace lissom::implicit_rod
