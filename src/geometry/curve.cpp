#include "geometry/curve.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/error.hpp"

namespace lissom::geometry {

Vec3<double> Bend::shift(double share) const {
  return std::cos(2 * std::numbers::pi * waves * share + phase) * amplitude;
}

Curve::Curve(std::vector<Vec3<double>> points, bool closed, const Bend& bend)
    : points_(std::move(points)), distances_{0}, bend_(bend), closed_(closed) {
  expect(!points_.empty(), "a curve needs a point");
  if (closed) points_.push_back(points_.front());
  for (std::size_t i = 1; i < points_.size(); ++i) {
    distances_.push_back(distances_.back() + norm(points_[i] - points_[i - 1]));
  }
}

Vec3<double> Curve::at(double distance) const {
  if (closed_) distance -= length() * std::floor(distance / length());
  distance = std::clamp(distance, 0.0, length());

  Vec3<double> point = points_.back();
  if (distance < length()) {
    const auto next = std::ranges::upper_bound(distances_, distance) - distances_.begin();
    const double part =
        (distance - distances_[next - 1]) / (distances_[next] - distances_[next - 1]);
    point = points_[next - 1] + part * (points_[next] - points_[next - 1]);
  }
  return point + bend_.shift(distance / length());
}

}  // namespace lissom::geometry
