#include "geometry/restore_volume.hpp"

#include <cmath>

namespace lissom::geometry {

bool restore_volume(TriangleMesh& mesh, double wanted) {
  std::vector<Vec3<double>> directions = vertex_normals(mesh);
  for (const MeshEdge& edge : edges_of(mesh)) {
    const Vec3<double> bend =
        unit_or_zero(area_vector(mesh, edge.left)) - unit_or_zero(area_vector(mesh, edge.right));
    // Planes in an STL file are as flat as single precision allows.
    if (norm(bend) > 1e-5) continue;
    for (const Index face : {edge.left, edge.right}) {
      for (const Index v : mesh.faces[face]) directions[v] = {};
    }
  }
  const double most_shift = 0.1 * mean_edge(mesh);
  TriangleMesh moved = mesh;
  double shift = 0;
  // Newton's method on a cubic that is nearly straight.
  for (int iteration = 0; iteration < 10; ++iteration) {
    const double missing = wanted - volume(moved);
    if (std::abs(missing) <= 1e-12 * wanted) {
      mesh = std::move(moved);
      return true;
    }
    double slope = 0;
    for (Index f = 0; f < std::ssize(moved.faces); ++f) {
      for (const Index v : moved.faces[f]) slope += dot(area_vector(moved, f), directions[v]) / 3;
    }
    shift += missing / slope;
    if (!(std::abs(shift) <= most_shift)) return std::abs(missing) <= 1e-6 * wanted;
    for (std::size_t v = 0; v < directions.size(); ++v) {
      moved.vertices[v] = mesh.vertices[v] + shift * directions[v];
    }
  }
  return false;
}

}  // namespace lissom::geometry
