#pragma once

#include <vector>

#include "solvers/strand/surroundings.hpp"

namespace lissom::strand {

/// Of one strand. Moments are about the world's origin, unless they say otherwise.
struct Measures {
  /// [J]
  double bending_energy = 0;
  double twisting_energy = 0;
  double kinetic_energy = 0;
  double potential_energy = 0;
  /// [kg], and the sum of mass times position [kg m].
  double mass = 0;
  Vector mass_moment;
  Vector momentum;
  Vector angular_momentum;
  /// With which the root holds the strand: [N], and about the root [N m].
  Vector root_force;
  Vector root_torque;
  /// Beyond the depth at which it was drawn [m].
  double penetration = 0;
  /// The most by which one piece of the quadrature turns [rad].
  double piece_turn = 0;
};

Measures measure(const Model& model, const World& world, const State& state, double time,
                 Scratch& scratch);

/// At any distance from the root. A joint has the mean of its two elements.
struct Reading {
  Vector velocity;
  /// With which all beyond pulls on it [N].
  Vector force;
  /// About the tangent, n1 and n2: [1/m], and the elastic moments [N m].
  Vector rates;
  Vector moments;
};

/// At the `edges` + 1 places that cut the strand evenly.
void read_evenly(const Model& model, const State& state, int edges, std::vector<Reading>& readings);

/// About what share of its sag a strand loses, in the worst direction, because its elements turn.
/// One that turns by the angle a bends only sinc^2(a / 2) as much as it should across its axis.
double locking(const Helix& helix);

}  // namespace lissom::strand
