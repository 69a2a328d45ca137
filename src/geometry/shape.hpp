#pragma once

#include <variant>
#include <vector>

#include "geometry/triangle_mesh.hpp"

namespace lissom::geometry {

// Lengths are positive, and axes are unit vectors.

struct Sphere {
  Vec3<double> center;
  double radius = 1;
};

/// With its edges along the axes.
struct Box {
  Vec3<double> center;
  Vec3<double> size{1, 1, 1};
};

struct Cylinder {
  Vec3<double> center;
  Vec3<double> axis{0, 0, 1};
  double radius = 1;
  double height = 1;
};

/// Its centre lies halfway from the base to the apex, to which the axis points.
struct Cone {
  Vec3<double> center;
  Vec3<double> axis{0, 0, 1};
  /// Of the base.
  double radius = 1;
  double height = 1;
};

struct Torus {
  Vec3<double> center;
  Vec3<double> axis{0, 0, 1};
  /// Of the circle along the middle of the tube.
  double radius = 1;
  /// Less than `radius`.
  double tube_radius = 0.5;
};

/// A solid. A mesh is closed and faces outwards.
using Shape = std::variant<Sphere, Box, Cylinder, Cone, Torus, TriangleMesh>;

struct Measures {
  double area = 0;
  double volume = 0;
  /// The centre of volume.
  Vec3<double> center;
};

Measures measure(const Shape& shape);

/// Triangles of about one size, each with its centre and its outward unit normal. Where `smooth`,
/// these are moved onto the true surface.
struct Tessellation {
  TriangleMesh mesh;
  std::vector<Vec3<double>> points;
  std::vector<Vec3<double>> normals;
  /// Whether the true surface is known to curve little within an edge, and to have no crease.
  bool smooth = false;
};

/// Gives about `faces` triangles; a sphere gets the nearest of 20, 80, 320 and so on. A mesh stays
/// as it is if it is even and within a quarter of that count.
Tessellation tessellate(const Shape& shape, Index faces);

}  // namespace lissom::geometry
