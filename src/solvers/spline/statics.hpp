#pragma once

#include "solvers/spline/dynamics.hpp"

namespace lissom::spline {

/// Moves the beam to an equilibrium, or gives false. Without torques among the pulls that is a
/// minimum of the energy: a column beyond its critical load buckles, however straight it is.
bool settle(const Model& model, State& state, const Forcing& forcing, Effort& effort);

}  // namespace lissom::spline
