#pragma once

// One iteration of the learned projection of solvers/pbf/learned.hpp, and its reverse. Lengths are
// in kernel radii.

#include <memory>

#include "solvers/pbf/learned.hpp"
#include "studies/constraints/pairs.hpp"

namespace lissom::constraints {

/// Who sees whom during a projection. The places after the first `fluid` are solids.
struct Graph {
  Index fluid = 0;
  std::vector<Pair> pairs;
  pbf::Period<double> period;
};

class Iteration {
 public:
  Iteration() = default;
  Iteration(const Iteration&) = delete;
  Iteration& operator=(const Iteration&) = delete;
  virtual ~Iteration() = default;

  /// Its node network has `node_width` hidden units. Clears the gradient.
  virtual void set(const pbf::LearnedFluid& fluid) = 0;
  /// Moves the fluid.
  virtual void forward(const Graph& graph, Points& places) = 0;
  /// `places` are those before the iteration. Turns the derivative of the loss by the places after
  /// it, which is zero at solids, into that by these, and adds to the gradient.
  virtual void reverse(const Graph& graph, const Points& places, Points& by_places) = 0;
  /// By each number of the tables and the node network, in the shape of the model.
  virtual pbf::LearnedFluid gradient() const = 0;
};

std::unique_ptr<Iteration> make_iteration(pbf::LearnedForm form);

}  // namespace lissom::constraints
