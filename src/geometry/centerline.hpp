#pragma once

#include <optional>
#include <span>
#include <vector>

#include "math/vec3.hpp"

namespace lissom::geometry {

/// center + cos(angle s) * first + sin(angle s) * second + s * rise, for s from 0 to 1. The three
/// vectors are at right angles, and the first two equally long.
struct Helix {
  Vec3<double> center;
  Vec3<double> first;
  Vec3<double> second;
  Vec3<double> rise;
  /// [rad]
  double angle = 0;
};

/// By how much a path turns at `at`, from 0 to pi.
double turn_at(const Vec3<double>& before, const Vec3<double>& at, const Vec3<double>& after);

/// A curve whose places are shares of its arc length.
class Centerline {
 public:
  Centerline(const Helix& helix, bool closed);
  /// Through points of which no two neighbours are equal; a loop does not repeat its first. Where
  /// they turn by more than `corner_angle` [rad] it has a corner. Between corners it is a cubic
  /// spline in the chord length, whose first and last pieces are parabolas.
  Centerline(std::vector<Vec3<double>> points, bool closed, double corner_angle);

  bool closed() const { return closed_; }
  double length() const { return length_; }
  Vec3<double> at(double share) const;

  /// Of its points, from 0 to 1, where a loop has its first again. None for a helix.
  const std::vector<double>& shares() const { return shares_; }
  /// The shares of its corners, the sharpest first.
  const std::vector<double>& corners() const { return corners_; }

 private:
  /// start + t * chord + t (1 - t) ((1 - t) * leave - t * arrive), for t from 0 to 1.
  struct Piece {
    Vec3<double> start;
    Vec3<double> chord;
    Vec3<double> leave;
    Vec3<double> arrive;

    double speed(double t) const;
    double length_to(double t) const;
    Vec3<double> at(double distance, double length) const;
  };

  void smooth(const std::vector<bool>& is_corner);

  std::optional<Helix> helix_;
  std::vector<Piece> pieces_;
  Vec3<double> end_;
  std::vector<double> shares_;
  std::vector<double> corners_;
  double length_ = 0;
  bool closed_;
};

/// The `edges` + 1 shares, from 0 to 1, that cut a curve as evenly as they can with a cut at each
/// of `breaks`. A break is passed over if it lies within half an edge of an end or of an earlier
/// one, or if no edge is left for it.
std::vector<double> even_shares(int edges, std::span<const double> breaks);

}  // namespace lissom::geometry
