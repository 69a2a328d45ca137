#include "studies/identification/markers.hpp"

#include <cmath>
#include <numeric>

namespace lissom::identification {

using Vector = Vec3<double>;

void Markers::for_each_residual(Positions vertices, const auto& visit) const {
  for (const Marker& marker : markers_) {
    const Vector place =
        (1 - marker.share) * vertices[marker.from] + marker.share * vertices[marker.to];
    const auto compare = [&](int axis, double value, const Vector& by_place) {
      if (!std::isnan(marker.seen[axis])) visit(marker, value - marker.seen[axis], by_place);
    };
    if (!camera_) {
      compare(0, place.x, {1, 0, 0});
      compare(1, place.y, {0, 1, 0});
      compare(2, place.z, {0, 0, 1});
      continue;
    }
    const std::optional<geometry::ImagePoint> point = camera_->project(place);
    compare(0, point ? point->u : std::nan(""), point ? point->u_by_point : Vector{});
    compare(1, point ? point->v : std::nan(""), point ? point->v_by_point : Vector{});
  }
}

std::vector<double> Markers::residuals(Positions vertices) const {
  std::vector<double> all;
  for_each_residual(
      vertices, [&](const Marker&, double residual, const Vector&) { all.push_back(residual); });
  return all;
}

std::vector<Vector> Markers::gradient(Positions vertices) const {
  std::vector<Vector> by(vertices.size());
  for_each_residual(vertices, [&](const Marker& marker, double residual, const Vector& by_place) {
    by[marker.from] += 2 * residual * (1 - marker.share) * by_place;
    by[marker.to] += 2 * residual * marker.share * by_place;
  });
  return by;
}

double Markers::miss(Positions vertices) const {
  const std::vector<double> all = residuals(vertices);
  return std::sqrt(std::inner_product(all.begin(), all.end(), all.begin(), 0.0) /
                   static_cast<double>(markers_.size()));
}

}  // namespace lissom::identification
