#pragma once

#include <complex>
#include <vector>

#include "solvers/strand/fitting/target.hpp"

namespace lissom::strand {

/// The first guesses of a fit: means over each element of how the target turns.
class Starts {
 public:
  Starts(const Target& target, const Frame& root, int elements);

  /// The means in a frame that does not twist. They keep their signs through an inflection.
  Helix transported() const;
  /// The means in a frame that twists as Frenet's does. Torsion is weighted by the square of the
  /// curvature, so that inflections and straight parts, where it has no value, do not count.
  Helix frenet() const;
  /// For each element, the pieces of quadrature that the target needs.
  std::vector<int> pieces() const;

 private:
  Helix means(const std::vector<double>& twists) const;

  Frame root_;
  int elements_;
  /// Of the polygon that stands for the target, in each element.
  int edges_ = 8;
  /// At each of its vertices, about n1 + i n2 of the frame that does not twist [rad].
  std::vector<std::complex<double>> turns_;
};

}  // namespace lissom::strand
