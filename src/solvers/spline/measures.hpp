#pragma once

// What is reported of a beam.

#include "solvers/spline/model.hpp"

namespace lissom::spline {

struct Totals {
  /// [J]. That of gravity is zero at the origin.
  double stretching_energy = 0;
  double bending_energy = 0;
  double twisting_energy = 0;
  double kinetic_energy = 0;
  double gravity_energy = 0;
  /// [kg], and times the centre of mass.
  double mass = 0;
  Vector mass_moment;
  /// [kg m/s], and about the origin [kg m^2/s].
  Vector momentum;
  Vector angular_momentum;
  /// Of any span from its natural shape [rad].
  double largest_bend = 0;

  double elastic_energy() const { return stretching_energy + bending_energy + twisting_energy; }
};

/// Adds one beam's.
void add_totals(const Model& model, const State& state, const Vector& gravity, Totals& totals);

/// A beam at one station.
struct Cut {
  Vector position;
  Vector velocity;
  Vector director;
  /// About the tangent [rad/s].
  double spin = 0;
  /// Along the binormal, and about the tangent [1/m].
  Vector curvature;
  double twist = 0;
  double strain = 0;
  /// [N]
  double tension = 0;
  /// [N m], in the world's axes.
  Vector bending_moment;
  /// [N m], about the director, across it, and about the tangent.
  Vector moments;
};

/// Forces and moments are interpolated from the points at which they act.
std::vector<Cut> cuts_of(const Model& model, const State& state, std::span<const Station> stations);

/// The largest on the rim of an ellipse with these semi-axes along the director and across it [Pa].
double von_mises(const Cut& cut, double first_axis, double second_axis);

}  // namespace lissom::spline
