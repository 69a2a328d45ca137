#include "geometry/primitives.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

namespace lissom::geometry {
namespace {

using Point = Vec3<double>;

constexpr double full_turn = 2 * std::numbers::pi;
/// Of an equilateral triangle with sides of one.
constexpr double row_height = std::numbers::sqrt3 / 2;

Index pieces(double length, double piece, Index fewest) {
  return std::max<Index>(fewest, std::llround(length / piece));
}

double share(Index part, Index whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

TriangleMesh icosahedron() {
  TriangleMesh mesh;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-std::numbers::phi, std::numbers::phi}) {
      mesh.vertices.insert(mesh.vertices.end(), {{a, b, 0}, {0, a, b}, {b, 0, a}});
    }
  }
  const auto joined = [&](Index a, Index b) { return dot(mesh.vertices[a], mesh.vertices[b]) > 0; };
  for (Index a = 0; a < 12; ++a) {
    for (Index b = a + 1; b < 12; ++b) {
      for (Index c = b + 1; c < 12; ++c) {
        if (!joined(a, b) || !joined(b, c) || !joined(c, a)) continue;
        const bool outwards = dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c])) > 0;
        mesh.faces.push_back(outwards ? Face{a, b, c} : Face{a, c, b});
      }
    }
  }
  std::ranges::transform(mesh.vertices, mesh.vertices.begin(), unit_or_zero);
  return mesh;
}

/// A circle of vertices about the axis; one vertex if its radius is zero.
struct Ring {
  double radius = 0;
  double height = 0;
  Index first = 0;
  Index count = 0;
  /// Of its first vertex, in units of its spacing.
  double shift = 0;

  Index vertex(Index k) const { return first + k % count; }
  double turns(Index k) const {
    return (static_cast<double>(k) + shift) / static_cast<double>(count);
  }
};

void join_rings(TriangleMesh& mesh, const Ring& lower, const Ring& upper) {
  const Index lower_sides = lower.count > 1 ? lower.count : 0;
  const Index upper_sides = upper.count > 1 ? upper.count : 0;
  for (Index i = 0, j = 0; i < lower_sides || j < upper_sides;) {
    const bool lower_is_behind =
        lower.turns(i) + lower.turns(i + 1) < upper.turns(j) + upper.turns(j + 1);
    if (j == upper_sides || (i < lower_sides && lower_is_behind)) {
      mesh.faces.push_back({lower.vertex(i), lower.vertex(i + 1), upper.vertex(j)});
      ++i;
    } else {
      mesh.faces.push_back({lower.vertex(i), upper.vertex(j + 1), upper.vertex(j)});
      ++j;
    }
  }
}

/// Takes rings with their radius and height set, which rise on the outside. They run from pole to
/// pole, or else round a loop.
TriangleMesh revolve(std::vector<Ring> rings, const Point& center, const Point& axis, double edge) {
  const Point side =
      unit_or_zero(cross(std::abs(axis.y) < 0.9 ? Point{0, 1, 0} : Point{0, 0, 1}, axis));
  const Point front = cross(axis, side);
  TriangleMesh mesh;
  for (Index r = 0; r < std::ssize(rings); ++r) {
    Ring& ring = rings[r];
    ring.first = std::ssize(mesh.vertices);
    ring.count = ring.radius > 0 ? pieces(full_turn * ring.radius, edge, 5) : 1;
    ring.shift = r % 2 == 0 ? 0 : 0.5;
    for (Index k = 0; k < ring.count; ++k) {
      const double angle = full_turn * ring.turns(k);
      mesh.vertices.push_back(center + ring.height * axis +
                              ring.radius * (std::cos(angle) * side + std::sin(angle) * front));
    }
    if (r > 0) join_rings(mesh, rings[r - 1], ring);
  }
  if (rings.front().radius > 0) join_rings(mesh, rings.back(), rings.front());
  return mesh;
}

}  // namespace

TriangleMesh icosphere(const Sphere& sphere, int splits) {
  TriangleMesh mesh = icosahedron();
  for (int split = 0; split < splits; ++split) {
    std::map<std::pair<Index, Index>, Index> middles;
    const auto middle = [&](Index a, Index b) {
      const auto [place, is_new] = middles.emplace(std::minmax(a, b), std::ssize(mesh.vertices));
      if (is_new) mesh.vertices.push_back(unit_or_zero(mesh.vertices[a] + mesh.vertices[b]));
      return place->second;
    };
    std::vector<Face> faces;
    for (const auto& [a, b, c] : mesh.faces) {
      const Face inner{middle(a, b), middle(b, c), middle(c, a)};
      faces.insert(
          faces.end(),
          {{a, inner[0], inner[2]}, {b, inner[1], inner[0]}, {c, inner[2], inner[1]}, inner});
    }
    mesh.faces = std::move(faces);
  }
  for (Point& vertex : mesh.vertices) vertex = sphere.center + sphere.radius * vertex;
  return mesh;
}

TriangleMesh mesh_of(const Box& box, double edge) {
  using Node = std::array<Index, 3>;
  const double side = std::sqrt(row_height) * edge;
  const Node cells{pieces(box.size.x, side, 1), pieces(box.size.y, side, 1),
                   pieces(box.size.z, side, 1)};
  TriangleMesh mesh;
  std::map<Node, Index> numbers;
  const auto vertex = [&](int normal, Index level, Index i, Index j) {
    Node node{};
    node[normal] = level;
    node[(normal + 1) % 3] = i;
    node[(normal + 2) % 3] = j;
    const auto [place, is_new] = numbers.emplace(node, std::ssize(mesh.vertices));
    if (is_new) {
      mesh.vertices.push_back(box.center + Point{(share(node[0], cells[0]) - 0.5) * box.size.x,
                                                 (share(node[1], cells[1]) - 0.5) * box.size.y,
                                                 (share(node[2], cells[2]) - 0.5) * box.size.z});
    }
    return place->second;
  };
  for (int wall = 0; wall < 6; ++wall) {
    const int normal = wall / 2;
    const Index level = wall % 2 * cells[normal];
    const Index rows = cells[(normal + 1) % 3];
    const Index columns = cells[(normal + 2) % 3];
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) {
        std::array quad{vertex(normal, level, i, j), vertex(normal, level, i + 1, j),
                        vertex(normal, level, i + 1, j + 1), vertex(normal, level, i, j + 1)};
        if (level == 0) std::swap(quad[1], quad[3]);
        // Diagonals point at the corners, which keeps the symmetry of the box.
        if ((2 * i < rows) != (2 * j < columns)) std::ranges::rotate(quad, quad.begin() + 1);
        mesh.faces.push_back({quad[0], quad[1], quad[2]});
        mesh.faces.push_back({quad[0], quad[2], quad[3]});
      }
    }
  }
  return mesh;
}

TriangleMesh mesh_of(const Cylinder& cylinder, double edge) {
  const auto& [center, axis, radius, height] = cylinder;
  const Index across = pieces(radius, row_height * edge, 1);
  const Index along = pieces(height, row_height * edge, 1);
  std::vector<Ring> rings;
  rings.reserve(2 * across + along + 1);
  for (Index k = 0; k < across; ++k) rings.push_back({radius * share(k, across), -height / 2});
  for (Index k = 0; k < along; ++k) rings.push_back({radius, height * (share(k, along) - 0.5)});
  for (Index k = across; k >= 0; --k) rings.push_back({radius * share(k, across), height / 2});
  return revolve(rings, center, axis, edge);
}

TriangleMesh mesh_of(const Cone& cone, double edge) {
  const auto& [center, axis, radius, height] = cone;
  const Index across = pieces(radius, row_height * edge, 1);
  const Index along = pieces(std::hypot(radius, height), row_height * edge, 1);
  std::vector<Ring> rings;
  rings.reserve(across + along + 1);
  for (Index k = 0; k < across; ++k) rings.push_back({radius * share(k, across), -height / 2});
  for (Index k = along; k >= 0; --k) {
    rings.push_back({radius * share(k, along), height * (0.5 - share(k, along))});
  }
  return revolve(rings, center, axis, edge);
}

TriangleMesh mesh_of(const Torus& torus, double edge) {
  const Index count = 2 * pieces(full_turn * torus.tube_radius, 2 * row_height * edge, 3);
  std::vector<Ring> rings(count);
  for (Index k = 0; k < count; ++k) {
    rings[k].radius = torus.radius + torus.tube_radius * std::cos(full_turn * share(k, count));
    rings[k].height = torus.tube_radius * std::sin(full_turn * share(k, count));
  }
  return revolve(rings, torus.center, torus.axis, edge);
}

}  // namespace lissom::geometry
