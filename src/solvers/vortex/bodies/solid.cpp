#include "solvers/vortex/bodies/solid.hpp"

#include <algorithm>

namespace lissom::vortex::walls {

template <class Real>
std::vector<Facet<Real>> facets_of(const Body& body) {
  using geometry::unit_or_zero;
  const geometry::TriangleMesh& mesh = body.surface;
  const auto face_normal = [&](Index f) { return unit_or_zero(area_vector(mesh, f)); };
  const std::vector<Vec3<double>> at_vertices = vertex_normals(mesh);

  std::vector<Facet<Real>> facets(mesh.faces.size());
  for (Index f = 0; f < std::ssize(facets); ++f) {
    Facet<Real>& facet = facets[f];
    facet.center = vec_cast<Real>(face_center(mesh, f) - body.motion.pivot);
    for (int k = 0; k < 3; ++k) {
      facet.corners[k] = vec_cast<Real>(mesh.corners(f)[k] - body.motion.pivot);
      facet.normals[k] = vec_cast<Real>(at_vertices[mesh.faces[f][k]]);
      facet.radius = std::max(facet.radius, norm(facet.corners[k] - facet.center));
    }
    facet.normals[geometry::triangle_places - 1] = vec_cast<Real>(face_normal(f));
  }
  for (const geometry::MeshEdge& edge : edges_of(mesh)) {
    const auto set_side = [&](Index f, Index from) {
      const auto side = std::ranges::find(mesh.faces[f], from) - mesh.faces[f].begin();
      facets[f].normals[3 + side] =
          vec_cast<Real>(unit_or_zero(face_normal(edge.left) + face_normal(edge.right)));
    };
    set_side(edge.left, edge.start);
    set_side(edge.right, edge.end);
  }
  return facets;
}

template std::vector<Facet<float>> facets_of(const Body&);
template std::vector<Facet<double>> facets_of(const Body&);

}  // namespace lissom::vortex::walls
