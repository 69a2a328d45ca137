#include "solvers/vortex/bodies/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "geometry/face_tree.hpp"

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

/// [s] Zero for a body that does not turn.
double turning_period(const geometry::Motion& motion) {
  if (motion.rate != 0) return 2 * std::numbers::pi / std::abs(motion.rate);
  return motion.amplitude != 0 ? motion.period : 0;
}

/// Lowers each vertex's gap to its least distance from `other`. Bodies that travel together are
/// followed through the longer of their periods. Others have no lasting gap, so time zero counts.
void narrow_gaps(const Body& body, const Body& other, std::vector<double>& gaps) {
  const double period = std::max(turning_period(body.motion), turning_period(other.motion));
  const int instants = period > 0 && body.motion.velocity == other.motion.velocity ? 64 : 1;
  const geometry::FaceTree tree(other.surface);
  const geometry::Bounds bounds = geometry::bounds_of(other.surface.vertices);
  for (int k = 0; k < instants; ++k) {
    const geometry::Pose<double> own = body.motion.pose(period * k / instants);
    const geometry::Pose<double> theirs = other.motion.pose(period * k / instants);
    for (std::size_t v = 0; v < gaps.size(); ++v) {
      const Vec3<double> world = own.to_world(body.surface.vertices[v] - body.motion.pivot);
      const Vec3<double> point = theirs.to_body(world) + other.motion.pivot;
      if (norm(point - bounds.center()) > bounds.diagonal() / 2 + gaps[v]) continue;
      gaps[v] = std::min(gaps[v], norm(tree.nearest_point(point) - point));
    }
  }
}

}  // namespace

Lattice lattice_of(const Body& body, const std::vector<Body>& bodies) {
  // In a thin part or a narrow gap, the loops of two walls must not pass each other.
  constexpr double share_of_path = 0.4;
  const double outwards = body.condition == WallCondition::slip ? -1 : 1;
  const double spacing = body.has_loops_on_wall() ? 0 : body.spacing();
  const std::vector<Vec3<double>> normals = vertex_normals(body.surface);
  // A gap of this width or more does not matter.
  const double ample = 2 * spacing / share_of_path;
  std::vector<double> gaps(normals.size(), ample);
  for (const Body& other : bodies) {
    if (body.condition == WallCondition::shedding && &other != &body)
      narrow_gaps(body, other, gaps);
  }
  Lattice lattice{body.surface.vertices, edges_of(body.surface)};
  for (Index v = 0; v < std::ssize(normals); ++v) {
    const Vec3<double> direction = outwards * normals[v];
    const double room = std::min(gaps[v], free_path(body.surface, v, direction));
    const double offset = std::min(spacing, share_of_path * room);
    lattice.vertices[v] = lattice.vertices[v] - body.motion.pivot + offset * direction;
  }
  return lattice;
}

}  // namespace lissom::vortex
