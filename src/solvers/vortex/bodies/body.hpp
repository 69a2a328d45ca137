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
  /// By face: where the condition is imposed, and the outward unit normal there. On a smooth
  /// body these lie on the true surface.
  std::vector<Vec3<double>> samples;
  std::vector<Vec3<double>> normals;
  geometry::Motion motion;
  WallCondition condition = WallCondition::slip;
  /// Whether the samples lie on a surface without creases, whose radii of curvature exceed h.
  bool smooth = false;

  /// Slip loops beneath the wall are the more accurate, but only a smooth body allows them: at a
  /// crease or in a thin part, the flow leaks through between the samples.
  bool has_loops_on_wall() const { return condition == WallCondition::slip && !smooth; }
  /// The mean edge h [m], by which the method scales its lengths.
  double spacing() const { return mean_edge(surface); }
  /// Of the body's own segments [m].
  double core_radius() const {
    if (has_loops_on_wall()) return 0.01 * spacing();
    return (condition == WallCondition::slip ? 0.1 : 0.5) * spacing();
  }
};

}  // namespace lissom::vortex
