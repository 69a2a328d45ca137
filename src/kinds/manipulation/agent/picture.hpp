#pragma once

// What a vision-language model is shown of a scene.

#include <vector>

#include "formats/png.hpp"
#include "geometry/camera.hpp"
#include "geometry/triangle_mesh.hpp"

namespace lissom::kinds::tasks {

struct Tube {
  /// [m]. A loop repeats its first point.
  std::vector<Vec3<double>> points;
  double radius = 0;
};

struct Label {
  Vec3<double> point;
  int number = 0;
};

struct Still {
  /// Each has a colour of its own, and is dark at its first vertex.
  std::vector<Tube> rods;
  /// Grey.
  std::vector<geometry::TriangleMesh> obstacles;
  /// Green.
  std::vector<Tube> targets;
  /// In front of everything else.
  std::vector<Label> labels;
};

inline constexpr int picture_size = 512;

/// "red".
const char* colour_of_rod(int rod);

/// Shows all of a still that has a rod, with x to the right. It leans by `tilt` [rad] from straight
/// above towards -y.
geometry::Camera camera_for(const Still& still, double tilt);

/// The floor is the plane z = 0, with a line every 0.1 m.
formats::Image draw(const Still& still, const geometry::Camera& camera);

}  // namespace lissom::kinds::tasks
