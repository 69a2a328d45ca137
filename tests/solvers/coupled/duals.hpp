#pragma once

#include "solvers/coupled/scenes.hpp"

namespace lissom::coupled::test {

/// Numbers in the order of Packing's rows, and of the controls. An empty one is all zeros.
struct Variation {
  std::vector<double> state;
  std::vector<double> materials;
  std::vector<double> controls;
};

/// The derivative in one direction of the sum, over the intervals, of weights times the state. It
/// runs the operations' own templates on dual numbers, and none of the traced code.
double slope_by_duals(const Episode& episode, const Variation& direction,
                      const std::vector<std::vector<double>>& weights);

}  // namespace lissom::coupled::test
