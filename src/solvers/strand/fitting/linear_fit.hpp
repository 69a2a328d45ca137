#pragma once

// The linear problem behind one step of the fit, solved in a time linear in the elements.

#include <array>
#include <span>
#include <vector>

#include "solvers/strand/quadrature.hpp"

namespace lissom::strand {

/// A change of an element moves all beyond it rigidly. So the cost beyond a joint is a quadratic
/// form in the six numbers of that motion, and elements can be eliminated from the tip to the root.
///
/// A step has three numbers for each element, like the coordinates, but its twist is undone at the
/// element's end and leaves the direction of bending at its middle as it is. Plain twist would
/// swing the rest of the strand round, and the cost would lie in a curved and narrow valley.
class LinearFit {
 public:
  /// The cost is the integral of |arm - target|^2 + penalty (twist - preferred twist)^2. `rule` is
  /// placed on `helix`, and `targets` are at its nodes.
  void linearize(const Helix& helix, const Quadrature& rule, std::span<const Vector> targets,
                 const Helix& preferred, double penalty);

  /// Minimises that plus `damping` times the integral of |step|^2, and returns by how much the cost
  /// should then fall.
  double solve(double damping, bool may_twist);

  /// Applies the step to the helix that was linearized.
  void move(Helix& helix) const;

 private:
  /// Over an element's step, the turn and the shift of its start, and the number 1.
  static constexpr int size = 10;
  static constexpr int motions = 6;
  using Form = std::array<std::array<double, size>, size>;

  struct Element {
    double length = 0;
    Form cost{};
    /// The motion of its end for each number of the step.
    std::array<std::array<double, motions>, 3> effect{};
    /// Row i gives number i of the best step from the unknowns after it.
    std::array<std::array<double, size>, 3> best{};
    Vector step;
  };

  std::vector<Element> elements_;
};

}  // namespace lissom::strand
