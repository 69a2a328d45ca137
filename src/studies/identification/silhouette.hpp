#pragma once

#include <vector>

#include "geometry/camera.hpp"
#include "solvers/rod/model.hpp"
#include "studies/identification/observation.hpp"
#include "studies/identification/picture.hpp"

namespace lissom::identification {

/// Draws how much of each pixel the rods cover, with a rim that fades over two pixels so that the
/// picture has a derivative. Nothing hides them.
class Silhouette {
 public:
  Silhouette(const rod::Model& rods, const geometry::Camera& camera);

  Picture draw(Positions vertices) const;
  /// The derivative by each vertex, from that by the picture.
  std::vector<Vec3<double>> pull_back(Positions vertices, const Picture& by_picture) const;

 private:
  /// An edge as a capsule. Its caps lie at these shares of the edge, which at the end of a rod are
  /// set back to cover as much as a flat end does.
  struct Tube {
    rod::Edge edge;
    double first = 0;
    double last = 1;
  };
  struct Stroke;

  std::vector<Stroke> strokes_of(Positions vertices) const;
  Picture draw(const std::vector<Stroke>& strokes) const;

  std::vector<Tube> tubes_;
  geometry::Camera camera_;
};

}  // namespace lissom::identification
