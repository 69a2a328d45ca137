#pragma once

#include <array>
#include <vector>

#include "base/index.hpp"
#include "math/vec3.hpp"

namespace lissom::geometry {

/// Numbers of nodes. A triangle has -1 last.
using Element = std::array<Index, 4>;

/// A solid made of triangles (2D) or tetrahedra (3D). Every element has a positive volume and
/// every node is used, except in what a reader hands to `tidy`.
struct ElementMesh {
  int dimensions = 3;
  /// In 2D z is 0.
  std::vector<Vec3<double>> nodes;
  std::vector<Element> elements;
  /// One for each element; 0 where it has none.
  std::vector<Index> tags;

  int corners() const { return dimensions + 1; }
};

/// A side of an element that no other element shares.
struct BoundaryFace {
  /// In 3D, anticlockwise as seen from outside. In 2D, an edge with the solid on its left, and -1.
  std::array<Index, 3> nodes{};
  Index element = 0;
};

/// In 2D the area. Negative where the element is inverted.
double element_volume(const ElementMesh& mesh, Index element);
Vec3<double> element_center(const ElementMesh& mesh, Index element);
/// In 2D the area.
double volume(const ElementMesh& mesh);

/// In the order of their elements.
std::vector<BoundaryFace> boundary_faces(const ElementMesh& mesh);
/// Points outwards, and is as long as the face's area, or in 2D as the edge.
Vec3<double> area_vector(const ElementMesh& mesh, const BoundaryFace& face);

/// Six tetrahedra about the main diagonal of each cell or, where `cells[2]` is 0, two triangles.
/// Nodes are numbered with x slowest and z fastest.
ElementMesh box_mesh(const Vec3<double>& low, const Vec3<double>& high,
                     const std::array<Index, 3>& cells);

/// A 2D mesh drawn out from z = 0 to `height`, as three tetrahedra for each triangle and layer.
ElementMesh extrude(const ElementMesh& flat, double height, Index layers);

}  // namespace lissom::geometry
