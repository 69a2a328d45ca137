#pragma once

// What follows from a state of bodies, on the host and in double.

#include <optional>
#include <string>

#include "solvers/rigid/model.hpp"
#include "solvers/rod/model.hpp"

namespace lissom::rigid {

/// Of the free bodies.
struct Measures {
  /// [J] That of gravity is zero at the origin.
  double kinetic_energy = 0;
  double gravity_energy = 0;
  /// [kg m/s], and about the origin [kg m^2/s].
  Vec3<double> momentum;
  Vec3<double> angular_momentum;
};

Measures measure(const Model& model, const State& state, const Vec3<double>& gravity);

struct Overlap {
  /// [m]
  double depth = 0;
  Vec3<double> place;
  /// What reaches in: a rod or else a body. The other is -1.
  int rod = -1;
  int body = -1;
  /// The body that it reaches into, or -1 for the floor.
  int into = -1;
};

/// The deepest of a rod or a free body with a body or the floor. Its depth is zero if there is
/// none.
Overlap deepest_overlap(const Model& model, const State& state, const rod::Model& rods,
                        const rod::State& rod_state);

/// Names what starts too far inside something else, and the place. A rod may by a tenth of its
/// radius and a body by a fiftieth of its thickness; a mesh allows a quarter of a cell more.
std::optional<std::string> overlap_at_start(const Model& model, const rod::Model& rods);

/// The longest step [s] for free bodies under gravity, or infinity without any. Contact itself is
/// stable at any step.
double longest_step(const Model& model, const Vec3<double>& gravity);

/// Names the first body that an unstable step has thrown away.
std::optional<std::string> divergence(const State& state);

}  // namespace lissom::rigid
