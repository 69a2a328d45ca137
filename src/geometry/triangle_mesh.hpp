#pragma once

#include <array>
#include <vector>

#include "base/index.hpp"
#include "math/vec3.hpp"

namespace lissom::geometry {

/// Numbers of vertices, anticlockwise as seen from outside.
using Face = std::array<Index, 3>;

struct TriangleMesh {
  std::vector<Vec3<double>> vertices;
  std::vector<Face> faces;

  std::array<Vec3<double>, 3> corners(Index face) const {
    return {vertices[faces[face][0]], vertices[faces[face][1]], vertices[faces[face][2]]};
  }
};

/// An edge of a closed mesh. Face `left` runs from start to end, and `right` the other way.
struct MeshEdge {
  Index start = 0;
  Index end = 0;
  Index left = 0;
  Index right = 0;
};

struct Bounds {
  Vec3<double> low;
  Vec3<double> high;

  Vec3<double> center() const { return 0.5 * (low + high); }
  double diagonal() const { return norm(high - low); }
  void include(const Vec3<double>& point);
};

/// Of at least one point.
Bounds bounds_of(const std::vector<Vec3<double>>& points);

/// Zero stays zero.
Vec3<double> unit_or_zero(const Vec3<double>& vector);

/// Along the face's normal, and as long as its area.
Vec3<double> area_vector(const TriangleMesh& mesh, Index face);
Vec3<double> face_center(const TriangleMesh& mesh, Index face);
/// [rad]
double corner_angle(const TriangleMesh& mesh, Index face, int corner);
double area(const TriangleMesh& mesh);

// The rest need a closed mesh whose faces agree on the outside.

double volume(const TriangleMesh& mesh);
double mean_edge(const TriangleMesh& mesh);
/// Ordered by their ends, with start < end.
std::vector<MeshEdge> edges_of(const TriangleMesh& mesh);
/// Unit vectors: the normals of the faces round each vertex, weighted by their angles there.
std::vector<Vec3<double>> vertex_normals(const TriangleMesh& mesh);
/// How many times the surface encloses a point that is not on it: 0 outside and 1 inside.
double winding_number(const TriangleMesh& mesh, const Vec3<double>& point);

/// The other vertices keep their order.
void drop_unused_vertices(TriangleMesh& mesh);

}  // namespace lissom::geometry
