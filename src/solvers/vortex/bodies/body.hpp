#pragma once

#include <vector>

#include "geometry/motion.hpp"
#include "geometry/triangle_mesh.hpp"

namespace lissom::vortex {

enum class WallCondition : unsigned char { slip, shedding };

/// A rigid body where it is at time zero. docs/vortex-bodies.md has the method.
struct Body {
  /// Closed, facing outwards, and with faces of about one size.
  geometry::TriangleMesh surface;
  /// By face: where the condition is imposed, and the outward unit normal there. On a curved
  /// primitive these lie on the true surface.
  std::vector<Vec3<double>> samples;
  std::vector<Vec3<double>> normals;
  geometry::Motion motion;
  WallCondition condition = WallCondition::slip;

  /// The mean edge h [m], by which the method scales its lengths.
  double spacing() const { return mean_edge(surface); }
  /// Of the body's own segments [m].
  double core_radius() const { return (condition == WallCondition::slip ? 0.1 : 0.5) * spacing(); }
};

}  // namespace lissom::vortex
