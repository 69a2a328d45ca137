#include "geometry/triangle_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"

namespace lissom::geometry {

void Bounds::include(const Vec3<double>& point) {
  low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

Bounds bounds_of(const std::vector<Vec3<double>>& points) {
  Bounds bounds{points.front(), points.front()};
  for (const Vec3<double>& point : points) bounds.include(point);
  return bounds;
}

Vec3<double> unit_or_zero(const Vec3<double>& vector) {
  const double length = norm(vector);
  return length > 0 ? vector / length : vector;
}

Vec3<double> area_vector(const TriangleMesh& mesh, Index face) {
  const auto [a, b, c] = mesh.corners(face);
  return 0.5 * cross(b - a, c - a);
}

Vec3<double> face_center(const TriangleMesh& mesh, Index face) {
  const auto [a, b, c] = mesh.corners(face);
  return (a + b + c) / 3;
}

double corner_angle(const TriangleMesh& mesh, Index face, int corner) {
  const auto points = mesh.corners(face);
  const Vec3<double> next = points[(corner + 1) % 3] - points[corner];
  const Vec3<double> last = points[(corner + 2) % 3] - points[corner];
  return std::atan2(norm(cross(next, last)), dot(next, last));
}

double area(const TriangleMesh& mesh) {
  double sum = 0;
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) sum += norm(area_vector(mesh, f));
  return sum;
}

double volume(const TriangleMesh& mesh) {
  double sum = 0;
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    sum += dot(mesh.corners(f)[0] - mesh.vertices.front(), area_vector(mesh, f));
  }
  return sum / 3;
}

double mean_edge(const TriangleMesh& mesh) {
  double sum = 0;
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    const auto [a, b, c] = mesh.corners(f);
    sum += norm(b - a) + norm(c - b) + norm(a - c);
  }
  return sum / static_cast<double>(3 * mesh.faces.size());
}

std::vector<MeshEdge> edges_of(const TriangleMesh& mesh) {
  // The two ends in rising order, whether the face runs against that order, and the face.
  std::vector<std::array<Index, 4>> sides;
  sides.reserve(3 * mesh.faces.size());
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    for (int k = 0; k < 3; ++k) {
      const Index from = mesh.faces[f][k];
      const Index to = mesh.faces[f][(k + 1) % 3];
      sides.push_back({std::min(from, to), std::max(from, to), from > to ? 1 : 0, f});
    }
  }
  std::ranges::sort(sides);
  std::vector<MeshEdge> edges;
  for (std::size_t i = 0; i < sides.size(); i += 2) {
    const auto [start, end, against, face] = sides[i];
    expect(i + 1 < sides.size() && sides[i + 1][0] == start && sides[i + 1][1] == end &&
               sides[i + 1][2] != against,
           "each edge of a closed mesh has one face on either side");
    edges.push_back({start, end, face, sides[i + 1][3]});
  }
  return edges;
}

std::vector<Vec3<double>> vertex_normals(const TriangleMesh& mesh) {
  std::vector<Vec3<double>> normals(mesh.vertices.size());
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    const Vec3<double> normal = unit_or_zero(area_vector(mesh, f));
    for (int k = 0; k < 3; ++k) normals[mesh.faces[f][k]] += corner_angle(mesh, f, k) * normal;
  }
  std::ranges::transform(normals, normals.begin(), unit_or_zero);
  return normals;
}

double winding_number(const TriangleMesh& mesh, const Vec3<double>& point) {
  double half_angles = 0;
  for (const Face& face : mesh.faces) {
    const auto [a, b, c] = std::array{unit_or_zero(mesh.vertices[face[0]] - point),
                                      unit_or_zero(mesh.vertices[face[1]] - point),
                                      unit_or_zero(mesh.vertices[face[2]] - point)};
    half_angles += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return half_angles / (2 * std::numbers::pi);
}

void drop_unused_vertices(TriangleMesh& mesh) {
  std::vector<Index> numbers(mesh.vertices.size(), -1);
  for (const Face& face : mesh.faces) {
    for (const Index v : face) numbers[v] = 0;
  }
  Index kept = 0;
  for (Index v = 0; v < std::ssize(numbers); ++v) {
    if (numbers[v] < 0) continue;
    numbers[v] = kept;
    mesh.vertices[kept++] = mesh.vertices[v];
  }
  mesh.vertices.resize(kept);
  for (Face& face : mesh.faces) {
    for (Index& v : face) v = numbers[v];
  }
}

}  // namespace lissom::geometry
