#include "solvers/vortex/bodies/lattice.hpp"

#include <algorithm>
#include <limits>

namespace lissom::vortex {
namespace {

/// How far a ray from a vertex goes before it meets the surface again.
double free_path(const geometry::TriangleMesh& mesh, Index vertex, const Vec3<double>& direction) {
  // Rays along an axis of symmetry pass exactly through edges and vertices.
  constexpr double margin = 1e-9;
  double nearest = std::numeric_limits<double>::infinity();
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    if (std::ranges::find(mesh.faces[f], vertex) != mesh.faces[f].end()) continue;
    const auto [a, b, c] = mesh.corners(f);
    const Vec3<double> offset = mesh.vertices[vertex] - a;
    const Vec3<double> normal = cross(b - a, c - a);
    const double closing = dot(direction, normal);
    if (closing == 0) continue;
    const double path = -dot(offset, normal) / closing;
    if (path <= 0 || path >= nearest) continue;
    const double towards_b = dot(direction, cross(offset, c - a)) / closing;
    const double towards_c = dot(direction, cross(b - a, offset)) / closing;
    if (std::min({towards_b, towards_c, 1 - towards_b - towards_c}) > -margin) nearest = path;
  }
  return nearest;
}

}  // namespace

Lattice lattice_of(const Body& body) {
  // In a thin part or a narrow gap, the loops of two walls must not pass each other.
  constexpr double share_of_path = 0.4;
  const double outwards = body.condition == WallCondition::slip ? -1 : 1;
  const double spacing = body.has_loops_on_wall() ? 0 : body.spacing();
  const std::vector<Vec3<double>> normals = vertex_normals(body.surface);
  Lattice lattice{body.surface.vertices, edges_of(body.surface)};
  for (Index v = 0; v < std::ssize(normals); ++v) {
    const Vec3<double> direction = outwards * normals[v];
    const double offset = std::min(spacing, share_of_path * free_path(body.surface, v, direction));
    lattice.vertices[v] = lattice.vertices[v] - body.motion.pivot + offset * direction;
  }
  return lattice;
}

}  // namespace lissom::vortex
