#pragma once

// Gravity, loads, springs and holds.

#include "solvers/spline/model.hpp"

namespace lissom::spline {

/// Of the section at one of the model's stations.
Attitude attitude_at(const Model& model, const State& state, int station);

struct Wrench {
  /// [N] and [N m]
  Vector force;
  Vector torque;
};

/// What a pull exerts on the beam.
Wrench wrench_of(const Model& model, const State& state, const Trial& trial, const Pull& pull);
/// What a hold exerted in the last step or equilibrium.
Wrench reaction_of(const Model& model, const State& state, int hold);

/// Subtracts gravity and the pulls from a residual, and adds the derivative of that by the shift.
void add_pulls(const Model& model, const State& state, const Trial& trial, const Forcing& forcing,
               std::span<Four> residual);
void add_pull_stiffness(const Model& model, const State& state, const Trial& trial,
                        const Forcing& forcing, Band& matrix);

/// How far a hold is from the beam: in place and roll, and in r' off a clamp's line.
struct Gap {
  Four place;
  Vector slope;
};

/// Those of the state, which a shift must close.
void find_gaps(const Model& model, const State& state, const Forcing& forcing,
               std::vector<Gap>& gaps);

/// Adds the holds' springs to a matrix that has all else, and notes them in `holds`.
void add_hold_stiffness(const Model& model, const Forcing& forcing, std::span<HoldState> holds,
                        Band& matrix);
/// Subtracts their reactions and their springs' forces from a residual.
void add_holds(const Model& model, std::span<const HoldState> holds, std::span<const Gap> gaps,
               std::span<const Four> shift, std::span<Four> residual);
/// Adds this share of the springs' forces to the reactions.
void update_reactions(const Model& model, std::span<const Gap> gaps, std::span<const Four> shift,
                      double share, std::span<HoldState> holds);

/// Changes the velocities as a blow from the holds would, so that the beam moves with them.
void match_holds(const Model& model, State& state, const Forcing& forcing);

}  // namespace lissom::spline
