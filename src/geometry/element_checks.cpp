#include "geometry/element_checks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lissom::geometry {
namespace {

Index drop_repeated(ElementMesh& mesh) {
  std::vector<std::pair<Element, std::size_t>> sorted(mesh.elements.size());
  for (std::size_t e = 0; e < sorted.size(); ++e) {
    sorted[e] = {mesh.elements[e], e};
    std::ranges::sort(sorted[e].first);
  }
  std::ranges::sort(sorted);
  std::vector<bool> repeats(sorted.size());
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    repeats[sorted[i].second] = sorted[i].first == sorted[i - 1].first;
  }
  Index kept = 0;
  for (std::size_t e = 0; e < repeats.size(); ++e) {
    if (repeats[e]) continue;
    mesh.elements[kept] = mesh.elements[e];
    mesh.tags[kept++] = mesh.tags[e];
  }
  mesh.elements.resize(kept);
  mesh.tags.resize(kept);
  return std::ssize(repeats) - kept;
}

Index drop_unused_nodes(ElementMesh& mesh) {
  std::vector<Index> numbers(mesh.nodes.size(), -1);
  for (const Element& element : mesh.elements) {
    for (int k = 0; k < mesh.corners(); ++k) numbers[element[k]] = 0;
  }
  Index kept = 0;
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    if (numbers[n] < 0) continue;
    numbers[n] = kept;
    mesh.nodes[kept++] = mesh.nodes[n];
  }
  mesh.nodes.resize(kept);
  for (Element& element : mesh.elements) {
    for (int k = 0; k < mesh.corners(); ++k) element[k] = numbers[element[k]];
  }
  return std::ssize(numbers) - kept;
}

}  // namespace

std::optional<Index> first_flat_element(const ElementMesh& mesh) {
  for (Index e = 0; e < std::ssize(mesh.elements); ++e) {
    const Element& element = mesh.elements[e];
    double edge = 0;
    for (int k = 1; k < mesh.corners(); ++k) {
      edge = std::max(edge, norm(mesh.nodes[element[k]] - mesh.nodes[element[0]]));
    }
    const double size = std::abs(element_volume(mesh, e));
    const double cube = edge * edge * (mesh.dimensions == 3 ? edge : 1);
    if (!std::isnormal(size) || size <= 1e-13 * cube) return e;
  }
  return std::nullopt;
}

Repairs tidy(ElementMesh& mesh) {
  Repairs repairs;
  repairs.repeated = drop_repeated(mesh);
  for (Index e = 0; e < std::ssize(mesh.elements); ++e) {
    if (element_volume(mesh, e) > 0) continue;
    std::swap(mesh.elements[e][1], mesh.elements[e][2]);
    ++repairs.turned;
  }
  repairs.unused_nodes = drop_unused_nodes(mesh);
  return repairs;
}

Index count_pieces(const ElementMesh& mesh) {
  std::vector<Index> parents(mesh.nodes.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](Index node) {
    while (parents[node] != node) node = parents[node] = parents[parents[node]];
    return node;
  };
  Index pieces = std::ssize(parents);
  for (const Element& element : mesh.elements) {
    for (int k = 1; k < mesh.corners(); ++k) {
      const Index a = root(element[0]);
      const Index b = root(element[k]);
      if (a != b) --pieces;
      parents[std::max(a, b)] = std::min(a, b);
    }
  }
  return pieces;
}

}  // namespace lissom::geometry
