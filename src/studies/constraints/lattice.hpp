#pragma once

#include "solvers/pbf/table.hpp"

namespace lissom::constraints {

/// Sums of a radial table over a square or cubic lattice, as one of its particles sees it.
class Lattice {
 public:
  /// The spacing is in kernel radii.
  Lattice(int dimensions, double spacing);

  /// With the particle itself.
  double sum(const pbf::Table& table) const;
  /// Its derivative by the control points.
  pbf::Table sum_gradient() const;
  /// Of the squared slope.
  double slope2(const pbf::Table& table) const;

  /// V W of Poly6, whose sum is 1.
  pbf::Table poly6() const;
  /// The largest difference between a kernel and that, over the peak of that.
  double poly6_error(const pbf::Table& kernel) const;
  /// The XSPH coefficient whose weights have the second moment of these, and so their viscosity.
  double xsph_coefficient(const pbf::Table& weights) const;

 private:
  int dimensions_;
  std::vector<double> distances_;
};

}  // namespace lissom::constraints
