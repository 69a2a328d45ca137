#pragma once

// Stretching. Tensions are unknowns of their own, so a stiff edge is no harder than a soft one.

#include "solvers/implicit_rod/problem.hpp"

namespace lissom::implicit_rod {

/// An edge at one iterate.
struct Stretch {
  /// Its length less that at rest [m].
  double extension = 0;
  /// [m/N] An inextensible edge has a trace of it, which keeps the tension of a taut rod finite.
  double compliance = 0;
  /// More of it for a change of tension alone [m/N]. It slows a change that rests on a poor
  /// linearisation, and leaves the solution as it is.
  double restraint = 0;
  /// [N/m] The part of the stiffness that acts between the vertices directly, so that their pivots
  /// are not zero. The edge's unknown is the rest of its tension.
  double direct = 0;

  /// The tension [N] after a step that lengthens the edge by `change` [m].
  double tension_after(double tension, double change, double unknown) const {
    return direct * (extension + change + restraint * tension) + unknown;
  }
};

/// To first order [m].
double lengthening(const rod::Model& model, const rod::State& state, int edge,
                   const Unknowns& step);

void add_edge(const rod::Model& model, const rod::State& state, int edge, const Stretch& stretch,
              LinearSystem& system, Unknowns& right);

/// Adds to an edge the stiffness that a tension [N] would give it against turning, the same against
/// twisting, and a little against moving. The rod has the given length [m].
void add_shift(const rod::Model& model, const rod::State& state, int edge, double tension,
               double rod_length, LinearSystem& system);

/// What add_shift() adds for a tension of 1 N, times a step.
void add_shift_times(const rod::Model& model, const rod::State& state, int edge, double rod_length,
                     const Unknowns& step, Unknowns& product);

}  // namespace lissom::implicit_rod
