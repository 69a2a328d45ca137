#pragma once

#include <array>
#include <optional>

#include "geometry/camera.hpp"
#include "studies/identification/observation.hpp"

namespace lissom::identification {

/// A tracked point, `share` of the way from one vertex to the next.
struct Marker {
  int from = 0;
  int to = 0;
  double share = 0;
  /// x, y, z [m], or u, v [pixels] to a camera. NaN where a coordinate is missing.
  std::array<double, 3> seen{};
};

/// The loss is the sum of the squared distances, and the miss their root mean square. Neither is a
/// number if a marker is behind the camera.
class Markers final : public Observation {
 public:
  Markers(std::vector<Marker> markers, const std::optional<geometry::Camera>& camera)
      : markers_(std::move(markers)), camera_(camera) {}

  std::vector<double> residuals(Positions vertices) const override;
  std::vector<Vec3<double>> gradient(Positions vertices) const override;
  double miss(Positions vertices) const override;

 private:
  /// Calls visit(marker, residual, its derivative by the marker's place) for each coordinate.
  void for_each_residual(Positions vertices, const auto& visit) const;

  std::vector<Marker> markers_;
  std::optional<geometry::Camera> camera_;
};

}  // namespace lissom::identification
