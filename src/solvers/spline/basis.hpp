#pragma once

// Clamped cubic B-splines over the shares from 0 to 1.

#include <functional>
#include <span>
#include <vector>

#include "solvers/spline/four.hpp"

namespace lissom::spline {

/// Gauss's rule on a span from 0 to 1.
inline Four gauss_points() {
  return {0.069431844202973713, 0.33000947820757187, 0.66999052179242813, 0.93056815579702629};
}
inline Four gauss_weights() {
  return {0.17392742256872693, 0.32607257743127307, 0.32607257743127307, 0.17392742256872693};
}

/// One place on a spline. The lanes belong to the four control points from `first` on.
struct Station {
  /// The basis functions, and their first and second derivatives.
  Four value;
  Four slope;
  Four bend;
  /// Gives a quantity here from its values at the Gauss points of the span.
  Four from_gauss;
  double share = 0;
  int span = 0;
  int first = 0;

  Four at(std::span<const Four> points) const { return points[first] + change(value, points); }
  Four slope_at(std::span<const Four> points) const { return change(slope, points); }
  Four bend_at(std::span<const Four> points) const { return change(bend, points); }

 private:
  /// Differences keep the digits of a beam that is far from the origin.
  Four change(const Four& weights, std::span<const Four> points) const {
    const Four* const p = &points[first];
    return weights[1] * (p[1] - p[0]) + weights[2] * (p[2] - p[0]) + weights[3] * (p[3] - p[0]);
  }
};

class Basis {
 public:
  /// The cuts rise from 0 to 1. Those inside that are among `doubled` are double knots, at which
  /// the curvature may jump. With all of them doubled, the spans are cubic Hermite elements.
  Basis(std::vector<double> cuts, std::span<const double> doubled);

  int points() const { return static_cast<int>(knots_.size()) - 4; }
  int spans() const { return static_cast<int>(firsts_.size()); }
  const std::vector<double>& knots() const { return knots_; }
  const std::vector<double>& cuts() const { return cuts_; }
  double width(int span) const { return cuts_[span + 1] - cuts_[span]; }

  /// With derivatives by the share. A cut belongs to the span after it.
  Station station(double share) const;
  Station gauss_station(int span, int lane) const {
    return station(cuts_[span] + gauss_points()[lane] * width(span));
  }
  /// Control points that take a straight function's values at these shares reproduce it.
  double greville(int point) const {
    return (knots_[point + 1] + knots_[point + 2] + knots_[point + 3]) / 3;
  }

  /// The least-squares fit that has the curve's ends and its derivatives there. No roll.
  std::vector<Four> fit(const std::function<Vector(double)>& curve) const;

  /// A rule with one point for each degree of freedom of the spline's derivative, so that stiff
  /// stretching does not lock. It integrates that derivative exactly.
  struct Rule {
    std::vector<double> shares;
    std::vector<double> weights;
  };
  Rule reduced_rule() const;

 private:
  std::vector<double> cuts_;
  std::vector<double> knots_;
  /// The first control point of each span.
  std::vector<int> firsts_;
};

}  // namespace lissom::spline
