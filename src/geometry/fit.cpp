#include "geometry/fit.hpp"

#include "geometry/face_tree.hpp"

namespace lissom::geometry {
namespace {

using Point = Vec3<double>;

/// The mean height of a surface above a face, from the middles of its sides. That is exact for a
/// quadratic surface.
double mean_height(const TriangleMesh& mesh, Index face, const FaceTree& surface) {
  const Point normal = unit_or_zero(area_vector(mesh, face));
  const auto corners = mesh.corners(face);
  double sum = 0;
  for (int k = 0; k < 3; ++k) {
    const Point middle = 0.5 * (corners[k] + corners[(k + 1) % 3]);
    sum += dot(surface.nearest_point(middle) - middle, normal);
  }
  return sum / 3;
}

}  // namespace

TriangleMesh fit_faces(TriangleMesh mesh, const TriangleMesh& surface) {
  // One round falls short where the faces at a vertex differ in direction. Many would chase details
  // smaller than a face.
  constexpr int rounds = 3;
  // The length of the mean normal at a vertex, which is 0.71 on a right-angled crease. Round a
  // sharper rim the surface is no height above the faces, so the rim stays.
  constexpr double least_flatness = 0.65;
  const FaceTree tree(surface);
  for (int round = 0; round < rounds; ++round) {
    std::vector<Point> moves(mesh.vertices.size());
    std::vector<Point> normals(mesh.vertices.size());
    std::vector<double> areas(mesh.vertices.size());
    for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
      const Point face = area_vector(mesh, f);
      const double height = mean_height(mesh, f, tree);
      for (const Index v : mesh.faces[f]) {
        moves[v] += height * face;
        normals[v] += face;
        areas[v] += norm(face);
      }
    }
    for (std::size_t v = 0; v < moves.size(); ++v) {
      if (norm(normals[v]) > least_flatness * areas[v]) mesh.vertices[v] += moves[v] / areas[v];
    }
  }
  return mesh;
}

}  // namespace lissom::geometry
