#pragma once

namespace lissom::vortex {

/// How induced velocities are summed. docs/vortex-summation.md describes the methods.
struct Summation {
  /// In the order of their names in a config.
  enum class Method : unsigned char { automatic, direct, tree };

  Method method = Method::automatic;
  /// For the tree: the relative L2 error of the induced velocities, over all targets of a sum.
  double tolerance = 1e-5;
};

}  // namespace lissom::vortex
