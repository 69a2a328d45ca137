#include "geometry/closed_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"

namespace lissom::geometry {
namespace {

/// Gives each corner the number of the first vertex within `tolerance` of it.
void weld(TriangleMesh& mesh, double tolerance) {
  const Vec3<double> origin = bounds_of(mesh.vertices).low;
  const auto cell = [&](double offset) {
    return static_cast<Index>(offset / (16 * tolerance) + 1.5);
  };
  // Cells that share a key only cost comparisons.
  const auto key = [](std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    return (x * odd + y) * odd + z;
  };
  std::unordered_multimap<std::uint64_t, Index> kept;
  std::vector<Index> numbers(mesh.vertices.size());
  for (Index v = 0; v < std::ssize(numbers); ++v) {
    const Vec3<double> p = mesh.vertices[v] - origin;
    numbers[v] = v;
    for (Index x = cell(p.x - tolerance); x <= cell(p.x + tolerance); ++x) {
      for (Index y = cell(p.y - tolerance); y <= cell(p.y + tolerance); ++y) {
        for (Index z = cell(p.z - tolerance); z <= cell(p.z + tolerance); ++z) {
          for (auto [other, end] = kept.equal_range(key(x, y, z)); other != end; ++other) {
            if (norm(mesh.vertices[other->second] - mesh.vertices[v]) > tolerance) continue;
            numbers[v] = std::min(numbers[v], other->second);
          }
        }
      }
    }
    if (numbers[v] == v) kept.emplace(key(cell(p.x), cell(p.y), cell(p.z)), v);
  }
  for (Face& face : mesh.faces) {
    for (Index& v : face) v = numbers[v];
  }
}

void drop_collapsed_faces(TriangleMesh& mesh) {
  std::erase_if(mesh.faces,
                [](const Face& f) { return f[0] == f[1] || f[1] == f[2] || f[2] == f[0]; });
  drop_unused_vertices(mesh);
}

struct Neighbour {
  Index face = 0;
  /// Whether the two faces have the same outside.
  bool agrees = false;
};

struct Adjacency {
  /// By face and side. Complete only where the mesh is closed.
  std::vector<Neighbour> neighbours;
  Index open_edges = 0;
  /// With more than two faces.
  Index branching_edges = 0;
  Vec3<double> on_open_edge;
  Vec3<double> on_branching_edge;

  bool closed() const { return open_edges == 0 && branching_edges == 0; }
};

Adjacency adjacency_of(const TriangleMesh& mesh) {
  const auto start = [&](Index side) { return mesh.faces[side / 3][side % 3]; };
  std::vector<std::array<Index, 3>> sides(3 * mesh.faces.size());
  for (Index side = 0; side < std::ssize(sides); ++side) {
    const Index end = mesh.faces[side / 3][(side + 1) % 3];
    sides[side] = {std::min(start(side), end), std::max(start(side), end), side};
  }
  std::ranges::sort(sides);

  Adjacency result;
  result.neighbours.resize(sides.size());
  for (std::size_t i = 0, next = 0; i < sides.size(); i = next) {
    const auto [low, high, side] = sides[i];
    while (next < sides.size() && sides[next][0] == low && sides[next][1] == high) ++next;
    if (next - i == 1) {
      if (result.open_edges++ == 0) result.on_open_edge = mesh.vertices[low];
    } else if (next - i > 2) {
      if (result.branching_edges++ == 0) result.on_branching_edge = mesh.vertices[low];
    } else {
      const Index other = sides[i + 1][2];
      result.neighbours[side] = {other / 3, start(side) != start(other)};
      result.neighbours[other] = {side / 3, start(side) != start(other)};
    }
  }
  return result;
}

void require_closed(const Adjacency& adjacency) {
  if (adjacency.closed()) return;
  const bool open = adjacency.open_edges > 0;
  const auto [x, y, z] = open ? adjacency.on_open_edge : adjacency.on_branching_edge;
  if (open) {
    throw InputError(
        fmt::format("has {}, the first at ({:g}, {:g}, {:g}); expected a closed surface",
                    counted(adjacency.open_edges, "open edge"), x, y, z));
  }
  throw InputError(fmt::format(
      "has {} with more than two faces, the first at ({:g}, {:g}, {:g}); remove repeated and inner "
      "faces",
      counted(adjacency.branching_edges, "edge"), x, y, z));
}

/// The faces that are connected to `seed`. Sets their `signs` to 1 if they agree with it, or to -1.
std::vector<Index> flood(const Adjacency& adjacency, Index seed, std::vector<int>& signs) {
  std::vector<Index> part{seed};
  signs[seed] = 1;
  for (std::size_t i = 0; i < part.size(); ++i) {
    for (int k = 0; k < 3; ++k) {
      const auto [face, agrees] = adjacency.neighbours[3 * part[i] + k];
      const int sign = agrees ? signs[part[i]] : -signs[part[i]];
      if (signs[face] == -sign) throw InputError("is one-sided, so it has no inside");
      if (signs[face] == 0) part.push_back(face);
      signs[face] = sign;
    }
  }
  return part;
}

Index turn_outwards(TriangleMesh& mesh, const Adjacency& adjacency) {
  Index turned = 0;
  std::vector<int> signs(mesh.faces.size(), 0);
  for (Index seed = 0; seed < std::ssize(signs); ++seed) {
    if (signs[seed] != 0) continue;
    const std::vector<Index> part = flood(adjacency, seed, signs);
    const Vec3<double> origin = mesh.corners(seed)[0];
    double enclosed = 0;
    double surface = 0;
    for (const Index f : part) {
      enclosed += signs[f] * dot(mesh.corners(f)[0] - origin, area_vector(mesh, f)) / 3;
      surface += norm(area_vector(mesh, f));
    }
    if (!(std::abs(enclosed) > 1e-12 * std::pow(surface, 1.5))) {
      throw InputError(fmt::format("has a part that encloses no volume, at ({:g}, {:g}, {:g})",
                                   origin.x, origin.y, origin.z));
    }
    for (const Index f : part) {
      if (signs[f] * enclosed > 0) continue;
      std::swap(mesh.faces[f][1], mesh.faces[f][2]);
      ++turned;
    }
  }
  return turned;
}

bool reaches_into(const TriangleMesh& a, const TriangleMesh& b) {
  const Bounds box = bounds_of(b.vertices);
  const auto is_inside = [&](const Vec3<double>& point) {
    return norm(point - box.center()) < box.diagonal() / 2 && winding_number(b, point) > 0.5;
  };
  for (Index f = 0; f < std::ssize(a.faces); ++f) {
    // A little inwards, so that equal surfaces overlap too.
    const Vec3<double> area = area_vector(a, f);
    if (is_inside(face_center(a, f) - 1e-6 / std::sqrt(norm(area)) * area)) return true;
  }
  return std::ranges::any_of(a.vertices, is_inside);
}

}  // namespace

ClosedMesh close_mesh(const TriangleMesh& faces) {
  TriangleMesh mesh = faces;
  drop_collapsed_faces(mesh);
  Adjacency adjacency = adjacency_of(mesh);
  // As little as will do, since welding could also join what is only close.
  for (const double share : {1e-12, 1e-6}) {
    if (adjacency.closed()) break;
    const double size = bounds_of(mesh.vertices).diagonal();
    if (!(size > 1e-100 && size < 1e100)) {
      throw InputError(fmt::format("is {:g} across; expected the size of a body", size));
    }
    weld(mesh, share * size);
    drop_collapsed_faces(mesh);
    adjacency = adjacency_of(mesh);
  }
  if (mesh.faces.empty()) throw InputError("has no face with three different corners");
  require_closed(adjacency);
  const Index turned = turn_outwards(mesh, adjacency);
  return {std::move(mesh), turned};
}

std::vector<TriangleMesh> parts_of(const TriangleMesh& mesh) {
  const Adjacency adjacency = adjacency_of(mesh);
  std::vector<TriangleMesh> parts;
  std::vector<int> signs(mesh.faces.size(), 0);
  for (Index seed = 0; seed < std::ssize(signs); ++seed) {
    if (signs[seed] != 0) continue;
    TriangleMesh part{mesh.vertices, {}};
    for (const Index f : flood(adjacency, seed, signs)) part.faces.push_back(mesh.faces[f]);
    drop_unused_vertices(part);
    part.vertices.shrink_to_fit();
    parts.push_back(std::move(part));
  }
  return parts;
}

bool overlap(const TriangleMesh& a, const TriangleMesh& b) {
  return reaches_into(a, b) || reaches_into(b, a);
}

}  // namespace lissom::geometry
