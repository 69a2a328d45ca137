#include "geometry/element_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lissom::geometry {
namespace {

/// The side opposite a corner, facing outwards.
std::array<Index, 3> side_of(const Element& e, int corner) {
  if (e[3] < 0) return {e[(corner + 1) % 3], e[(corner + 2) % 3], -1};
  constexpr std::array<std::array<int, 3>, 4> sides{{{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};
  return {e[sides[corner][0]], e[sides[corner][1]], e[sides[corner][2]]};
}

double between(double low, double high, Index step, Index steps) {
  if (steps == 0) return 0;
  return std::lerp(low, high, static_cast<double>(step) / static_cast<double>(steps));
}

void add_upright(ElementMesh& mesh, const Element& element, Index tag) {
  mesh.elements.push_back(element);
  mesh.tags.push_back(tag);
  if (element_volume(mesh, std::ssize(mesh.elements) - 1) < 0) {
    std::swap(mesh.elements.back()[1], mesh.elements.back()[2]);
  }
}

/// One element for each order in which the axes lead from the cell's first node to its last.
void add_cell(ElementMesh& mesh, Index first, const std::array<Index, 3>& strides) {
  std::array<int, 3> axes{0, 1, 2};
  do {
    Element element{first, -1, -1, -1};
    for (int k = 0; k < mesh.dimensions; ++k) element[k + 1] = element[k] + strides[axes[k]];
    add_upright(mesh, element, 0);
  } while (std::next_permutation(axes.begin(), axes.end() - (mesh.dimensions == 2 ? 1 : 0)));
}

}  // namespace

double element_volume(const ElementMesh& mesh, Index element) {
  const auto [a, b, c, d] = mesh.elements[element];
  const Vec3<double>& origin = mesh.nodes[a];
  const Vec3<double> base = cross(mesh.nodes[b] - origin, mesh.nodes[c] - origin);
  return mesh.dimensions == 2 ? base.z / 2 : dot(base, mesh.nodes[d] - origin) / 6;
}

Vec3<double> element_center(const ElementMesh& mesh, Index element) {
  Vec3<double> sum;
  for (int k = 0; k < mesh.corners(); ++k) sum += mesh.nodes[mesh.elements[element][k]];
  return sum / mesh.corners();
}

double volume(const ElementMesh& mesh) {
  double sum = 0;
  for (Index e = 0; e < std::ssize(mesh.elements); ++e) sum += element_volume(mesh, e);
  return sum;
}

std::vector<BoundaryFace> boundary_faces(const ElementMesh& mesh) {
  // Sides are numbered 4 * element + corner, and compared within the bucket of their highest node.
  const auto sorted = [&](Index side) {
    std::array<Index, 3> nodes = side_of(mesh.elements[side / 4], static_cast<int>(side % 4));
    std::ranges::sort(nodes);
    return nodes;
  };
  const auto for_each_side = [&](const auto& visit) {
    for (Index side = 0; side < 4 * std::ssize(mesh.elements); ++side) {
      if (side % 4 < mesh.corners()) visit(side, sorted(side)[2]);
    }
  };
  std::vector<Index> starts(mesh.nodes.size() + 1);
  for_each_side([&](Index, Index node) { ++starts[node]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Index> sides(starts.back());
  for_each_side([&](Index side, Index node) { sides[--starts[node]] = side; });

  std::vector<Index> lone;
  std::vector<std::pair<std::array<Index, 3>, Index>> bucket;
  for (std::size_t node = 0; node < mesh.nodes.size(); ++node) {
    bucket.clear();
    for (Index i = starts[node]; i < starts[node + 1]; ++i) {
      bucket.emplace_back(sorted(sides[i]), sides[i]);
    }
    std::ranges::sort(bucket);
    for (std::size_t i = 0, next = 0; i < bucket.size(); i = next) {
      while (next < bucket.size() && bucket[next].first == bucket[i].first) ++next;
      if (next == i + 1) lone.push_back(bucket[i].second);
    }
  }
  std::ranges::sort(lone);
  std::vector<BoundaryFace> faces;
  faces.reserve(lone.size());
  for (const Index side : lone) {
    faces.push_back({side_of(mesh.elements[side / 4], static_cast<int>(side % 4)), side / 4});
  }
  return faces;
}

Vec3<double> area_vector(const ElementMesh& mesh, const BoundaryFace& face) {
  const auto [a, b, c] = face.nodes;
  const Vec3<double> edge = mesh.nodes[b] - mesh.nodes[a];
  if (mesh.dimensions == 2) return {edge.y, -edge.x, 0};
  return 0.5 * cross(edge, mesh.nodes[c] - mesh.nodes[a]);
}

ElementMesh box_mesh(const Vec3<double>& low, const Vec3<double>& high,
                     const std::array<Index, 3>& cells) {
  const auto [nx, ny, nz] = cells;
  const std::array<Index, 3> strides{(ny + 1) * (nz + 1), nz + 1, 1};
  ElementMesh mesh;
  mesh.dimensions = nz == 0 ? 2 : 3;
  mesh.nodes.resize((nx + 1) * strides[0]);
  for (Index n = 0; n < std::ssize(mesh.nodes); ++n) {
    mesh.nodes[n] = {between(low.x, high.x, n / strides[0], nx),
                     between(low.y, high.y, n % strides[0] / strides[1], ny),
                     between(low.z, high.z, n % strides[1], nz)};
  }
  mesh.elements.reserve(nx * ny * (nz == 0 ? 2 : 6 * nz));
  mesh.tags.reserve(mesh.elements.capacity());
  for (Index x = 0; x < nx; ++x) {
    for (Index y = 0; y < ny; ++y) {
      for (Index z = 0; z < std::max<Index>(nz, 1); ++z) {
        add_cell(mesh, x * strides[0] + y * strides[1] + z, strides);
      }
    }
  }
  return mesh;
}

ElementMesh extrude(const ElementMesh& flat, double height, Index layers) {
  ElementMesh mesh;
  mesh.nodes.reserve(flat.nodes.size() * (layers + 1));
  for (const Vec3<double>& node : flat.nodes) {
    for (Index z = 0; z <= layers; ++z) {
      mesh.nodes.push_back({node.x, node.y, between(0, height, z, layers)});
    }
  }
  mesh.elements.reserve(3 * flat.elements.size() * layers);
  mesh.tags.reserve(mesh.elements.capacity());
  for (std::size_t e = 0; e < flat.elements.size(); ++e) {
    // With its corners in rising order, a prism cuts each wall as its neighbour does.
    Element sorted = flat.elements[e];
    std::ranges::sort(sorted);
    for (Index z = 0; z < layers; ++z) {
      const Index a = sorted[1] * (layers + 1) + z;
      const Index b = sorted[2] * (layers + 1) + z;
      const Index c = sorted[3] * (layers + 1) + z;
      add_upright(mesh, {a, b, c, c + 1}, flat.tags[e]);
      add_upright(mesh, {a, b, b + 1, c + 1}, flat.tags[e]);
      add_upright(mesh, {a, a + 1, b + 1, c + 1}, flat.tags[e]);
    }
  }
  return mesh;
}

}  // namespace lissom::geometry
