#include "solvers/rigid/sites.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace lissom::rigid {
namespace {

using Point = Vec3<double>;
using Form = geometry::DistanceField<double>::Form;

/// The radius of a primitive's corners, as a share of its thickness.
constexpr double corner_share = 0.02;
constexpr int most_mesh_sites = 256;

/// Into how many parts a line is cut. Powers of two let bodies of like size share a batch.
int parts_of(double length, double narrowest, int fewest, int most) {
  if (std::isinf(narrowest)) return 1;
  int parts = fewest;
  while (parts < most && length > parts * narrowest) parts *= 2;
  return parts;
}

/// The k-th of 2^n points round a circle about z. Each power of two of them is spread evenly, and
/// opposite ones follow each other, which makes the rounds converge sooner.
Point on_circle(int k) {
  double turns = 0;
  for (int bit = 0; k >> bit != 0; ++bit) turns += std::ldexp(k >> bit & 1, -1 - bit);
  return {std::cos(2 * std::numbers::pi * turns), std::sin(2 * std::numbers::pi * turns), 0};
}

void add_box(Body& body, double narrowest) {
  const double radius = corner_share * body.thickness;
  const Point half = body.field.half - radius * Point{1, 1, 1};
  const auto add = [&](const Point& p) {
    body.sites.push_back(
        {body.field.origin + Point{p.x * half.x, p.y * half.y, p.z * half.z}, radius});
  };
  for (const double z : {-1, 1}) {
    for (const Point& p : {Point{-1, -1, z}, {1, 1, z}, {1, -1, z}, {-1, 1, z}}) add(p);
  }
  body.floor_sites = 8;
  for (int axis = 0; axis < 3; ++axis) {
    const int parts = parts_of(2 * std::array{half.x, half.y, half.z}[axis], narrowest, 4, 32);
    for (int edge = 0; edge < 4; ++edge) {
      for (int k = 1; k < parts; ++k) {
        std::array<double, 3> p{2.0 * k / parts - 1, edge % 2 == 0 ? -1.0 : 1.0,
                                edge < 2 ? -1.0 : 1.0};
        std::ranges::rotate(p, p.end() - axis);
        add({p[0], p[1], p[2]});
      }
    }
  }
}

void add_cylinder(Body& body, double narrowest) {
  const geometry::DistanceField<double>& field = body.field;
  const double radius = corner_share * body.thickness;
  const double ring = field.radius - radius;
  const Point half = (field.half.z - radius) * field.frame.z;
  const int parts = parts_of(2 * field.half.z, narrowest, 4, 32);
  for (int k = 0; k <= parts; ++k) {
    const double height = k == 0 ? -1 : 1 - 2.0 * (k - 1) / parts;
    body.sites.push_back({field.origin + height * half, radius, ring});
  }
  const int around = std::max(16, parts_of(2 * std::numbers::pi * ring, narrowest, 16, 64));
  for (int k = 0; k < around; ++k) {
    for (const double height : {-1, 1}) {
      body.sites.push_back(
          {field.origin + height * half + ring * field.frame.apply(on_circle(k)), radius});
    }
  }
  body.floor_sites = parts + 1 + 2 * 16;
}

/// The centres of the balls lie on a smaller cone, with the same largest ball within.
void add_cone(Body& body, double narrowest) {
  const geometry::DistanceField<double>& field = body.field;
  const double radius = corner_share * body.thickness;
  const double ring = (1 - corner_share) * field.radius;
  const Point base = field.origin + (radius - field.half.z) * field.frame.z;
  const Point rise = (1 - corner_share) * 2 * field.half.z * field.frame.z;
  const int parts = parts_of(std::hypot(ring, norm(rise)), narrowest, 4, 32);
  for (int k = 0; k <= parts; ++k) {
    const double share = 1.0 * k / parts;
    body.sites.push_back({base + share * rise, radius, (1 - share) * ring});
  }
  const int around = std::max(16, parts_of(2 * std::numbers::pi * ring, narrowest, 16, 64));
  for (int k = 0; k < around; ++k) {
    body.sites.push_back({base + ring * field.frame.apply(on_circle(k)), radius});
  }
  body.floor_sites = parts + 1 + 16;
}

void add_torus(Body& body, double narrowest) {
  const geometry::DistanceField<double>& field = body.field;
  body.sites.push_back({field.origin, field.tube_radius, field.radius});
  const double spacing = std::isinf(narrowest) ? narrowest : field.tube_radius / 2;
  const int around = std::max(16, parts_of(2 * std::numbers::pi * field.radius, spacing, 16, 256));
  for (int k = 0; k < around; ++k) {
    body.sites.push_back(
        {field.origin + field.radius * field.frame.apply(on_circle(k)), field.tube_radius});
  }
  body.floor_sites = 1 + 16;
}

struct Candidate {
  Point point;
  /// A ball of unit radius that lies so far behind the point touches the faces there.
  Point outwards;
};

/// The vertices, and points along long edges where the surface bends.
std::vector<Candidate> candidates_of(const geometry::TriangleMesh& mesh) {
  const std::vector<Point> normals = geometry::vertex_normals(mesh);
  const auto normal_of = [&](Index f) { return geometry::unit_or_zero(area_vector(mesh, f)); };
  constexpr double least_cosine = 0.3;
  std::vector<double> cosines(normals.size(), 1);
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    for (const Index v : mesh.faces[f]) {
      cosines[v] = std::clamp(dot(normals[v], normal_of(f)), least_cosine, cosines[v]);
    }
  }
  std::vector<Candidate> candidates;
  candidates.reserve(normals.size());
  for (std::size_t v = 0; v < normals.size(); ++v) {
    candidates.push_back({mesh.vertices[v], normals[v] / cosines[v]});
  }
  for (const geometry::MeshEdge& edge : geometry::edges_of(mesh)) {
    const Point normal = geometry::unit_or_zero(normal_of(edge.left) + normal_of(edge.right));
    const double cosine = std::max(least_cosine, dot(normal, normal_of(edge.left)));
    const Point along = mesh.vertices[edge.end] - mesh.vertices[edge.start];
    const int parts = cosine > 0.9999 ? 1 : static_cast<int>(std::ceil(8 * norm(along)));
    for (int k = 1; k < parts; ++k) {
      candidates.push_back(
          {mesh.vertices[edge.start] + (1.0 * k / parts) * along, normal / cosine});
    }
  }
  return candidates;
}

}  // namespace

void add_primitive_sites(Body& body, double narrowest) {
  switch (body.field.form) {
    case Form::box: add_box(body, narrowest); break;
    case Form::cylinder: add_cylinder(body, narrowest); break;
    case Form::cone: add_cone(body, narrowest); break;
    case Form::torus: add_torus(body, narrowest); break;
    default: body.sites.push_back({body.field.origin, body.field.radius}); body.floor_sites = 1;
  }
}

void add_mesh_sites(Body& body, const geometry::TriangleMesh& mesh, double scale,
                    const Vec3<double>& shift) {
  const std::vector<Candidate> candidates = candidates_of(mesh);
  const double radius = std::min(body.field.spacing, body.thickness / 4);
  std::vector<double> gaps(candidates.size(), std::numeric_limits<double>::infinity());
  const auto add = [&](std::size_t chosen) {
    if (gaps[chosen] == 0) return;
    const auto& [point, outwards] = candidates[chosen];
    body.sites.push_back({scale * point + shift - radius * outwards, radius});
    for (std::size_t k = 0; k < gaps.size(); ++k) {
      gaps[k] = std::min(gaps[k], norm(candidates[k].point - point));
    }
  };
  // First the outermost vertex in each of 162 directions, and then the furthest from all so far.
  for (const Point& direction : geometry::tessellate(geometry::Sphere{}, 320).mesh.vertices) {
    const auto height = [&](const Point& point) { return dot(point, direction); };
    add(std::ranges::max_element(mesh.vertices, {}, height) - mesh.vertices.begin());
  }
  while (std::ssize(body.sites) < most_mesh_sites) {
    const auto furthest = std::ranges::max_element(gaps);
    if (*furthest < 0.1) break;
    add(furthest - gaps.begin());
  }
  body.floor_sites = static_cast<int>(body.sites.size());
}

}  // namespace lissom::rigid
