#pragma once

#include <optional>
#include <vector>

namespace lissom::identification {

/// A loss that is a sum of squares, about one point. Coordinates are the parameters' logarithms.
struct Estimate {
  std::vector<double> at;
  double loss = 0;
  std::vector<double> gradient;
  /// Twice J'J, with J the residuals' Jacobian, row by row.
  std::vector<double> curvature;
};

/// For each coordinate, the change that doubles the loss when all the others make up for it. To
/// first order no error in the data as large as the misfit can move the fit further.
std::vector<double> uncertainties(const Estimate& estimate);

/// Gauss-Newton steps in a trust region, within bounds. The curvature is corrected by what the
/// steps met, since far from its minimum the overlap of thin shapes is much flatter than J'J says.
/// Ringing ripples a loss, so where the steps end it hops along each coordinate, and goes on from
/// any lower point.
struct Descent {
  /// No parameter changes more than 3.3 times in a step.
  static constexpr double largest_radius = 1.2;

  std::vector<double> low;
  std::vector<double> high;
  /// Steps end when one promises less than this share of the loss.
  double tolerance = 0;

  /// Empty before the first estimate.
  Estimate best{};
  double radius = largest_radius;
  /// C, row by row: where the best curvature is U'U, steps reckon with U'CU. Empty for the
  /// identity.
  std::vector<double> correction{};
  /// How many hops from the best point have failed.
  int hops = 0;

  /// Nothing once it has stopped. Needs an estimate.
  std::optional<std::vector<double>> propose() const;
  /// What the loss at the proposed point must be below. Infinite before the first estimate.
  double loss_to_beat() const;
  /// Of the start, or of the proposed point if it beat that.
  void accept(Estimate estimate);
  void reject(const std::vector<double>& at);
  /// Whether the best point is a minimum, rather than a place where steps keep failing.
  bool has_converged() const;
};

}  // namespace lissom::identification
