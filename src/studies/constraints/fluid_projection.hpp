#pragma once

// A whole step of a learned fluid, from positions alone, and its reverse.

#include "studies/constraints/iteration.hpp"
#include "studies/constraints/splines.hpp"

namespace lissom::constraints {

class FluidProjection {
 public:
  /// Clears the gradient.
  void set(const pbf::LearnedFluid& fluid);

  /// As those of Model.
  Points project(const Observation& observation);
  void reverse(Points by_result);
  /// By each number of the tables and the node network, in the shape of the model.
  pbf::LearnedFluid gradient() const;

 private:
  /// What smoothing adds to i and takes from j, for each unit of its weight.
  struct Rub {
    Pair pair;
    Knot knot;
    Point shift;
  };

  void smooth(const Observation& observation, Points& places);
  /// Zeroes the coordinates that the tank stopped.
  void reverse_clamp(const Points& clamped, Points& by_places) const;

  pbf::LearnedFluid fluid_;
  std::unique_ptr<Iteration> iteration_;
  /// The model's own weights, or those of XSPH with the coefficient 1.
  Splines<1> viscosity_;

  // Of the last projection, in kernel radii.
  pbf::Box<double> tank_;
  Graph graph_;
  std::vector<Rub> rubs_;
  /// Before each iteration, and after the last.
  std::vector<Points> places_;
};

}  // namespace lissom::constraints
