#pragma once

#include "solvers/implicit_rod/problem.hpp"
#include "solvers/implicit_rod/solver.hpp"

namespace lissom::implicit_rod {

/// What a Memory holds.
struct History {
  /// As at the start.
  explicit History(const coupled::Model& model);
  History(const coupled::Model& model, const Memory& memory);
  Memory memory() const;

  /// Of the last step [s], or zero if the next cannot build on it.
  double dt = 0;
  /// How many more steps an impact keeps at first order.
  double shaken = 0;
  /// What the last step added to positions and velocities, and by edge to turns and spins.
  std::vector<Vector> moves;
  std::vector<Vector> kicks;
  std::vector<double> turns;
  std::vector<double> spin_kicks;
  /// By edge [N], for a first guess.
  std::vector<double> tensions;
  /// By rod: see Contacts.
  std::vector<double> contact_scales;
  /// The last loads: a multiple of gravity, and by handle.
  double weight = 0;
  std::vector<Vector> forces;
  std::vector<Vector> torques;
};

}  // namespace lissom::implicit_rod
