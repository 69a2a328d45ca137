#pragma once

// Inverse statics: the natural shape with which a strand rests as it is drawn.

#include <vector>

#include "solvers/strand/surroundings.hpp"

namespace lissom::strand {

/// A fit, and a drawing, may dip into an obstacle. A probe that does so meets it at that depth from
/// then on. Those between a buried root and the surface, deeper than `tolerance` [m], never meet
/// it.
void seat(Model& model, const World& world, double tolerance, Scratch& scratch);

struct BalanceOptions {
  /// A probe within this of an obstacle may rest on it [m].
  double tolerance = 0;
  /// The obstacles carry what brings the natural shape nearest to these coordinates. Empty for the
  /// drawn ones.
  std::vector<double> preferred;
  /// Of the friction, so that a support is not on the point of sliding.
  double usable_friction = 0.9;
};

/// Sets the natural shape of a seated model, and returns its state of rest under gravity. Wind,
/// forces and torques play no part.
State balance(Model& model, const World& world, const BalanceOptions& options, Scratch& scratch);

/// The factor on all stiffnesses above which a state of rest is stable, with its forces as they
/// are. So it is stable if this is below 1. `mode` gets the way in which it would fall.
double stiffness_needed(const Model& model, const World& world, const State& state, double time,
                        Scratch& scratch, std::vector<double>* mode = nullptr);

}  // namespace lissom::strand
