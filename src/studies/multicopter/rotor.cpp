#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/nearest_point.hpp"
#include "studies/multicopter/design.hpp"

namespace lissom::multicopter {
namespace {

using Corners = std::array<Index, 3>;

/// An edge counts as a triangle with its second corner twice.
Corners closed(const Corners& face) { return {face[0], face[1], face[face[2] < 0 ? 1 : 2]}; }

Point normal_of(const Corners& face, Nodes nodes) {
  const Point side = nodes[face[1]] - nodes[face[0]];
  const Point area =
      face[2] < 0 ? Point{side.y, -side.x, 0} : cross(side, nodes[face[2]] - nodes[face[0]]);
  return area / norm(area);
}

/// The integral of (1 - distance^2 / radius^2) over a face, by corner, with the midpoint rule.
std::array<double, 3> corner_weights(const geometry::ElementMesh& mesh,
                                     const geometry::BoundaryFace& face, const Point& at,
                                     double radius) {
  const auto [a, b, c] = closed(face.nodes);
  const Point& origin = mesh.nodes[a];
  const Point first = mesh.nodes[b] - origin;
  const Point second = mesh.nodes[c] - origin;
  const double longest = std::max({norm(first), norm(second), norm(second - first)});
  const int cuts = static_cast<int>(std::clamp(std::ceil(8 * longest / radius), 2.0, 512.0));
  const double piece = norm(area_vector(mesh, face)) / std::pow(cuts, mesh.dimensions - 1);
  std::array<double, 3> weights{};
  const auto add = [&](double i, double j) {
    const double u = i / cuts;
    const double v = j / cuts;
    const Point offset = (origin + u * first + v * second - at) / radius;
    const double weight = piece * std::max(0.0, 1 - dot(offset, offset));
    weights = {weights[0] + (1 - u - v) * weight, weights[1] + u * weight, weights[2] + v * weight};
  };
  for (int i = 0; i < cuts; ++i) {
    if (mesh.dimensions == 2) add(i + 0.5, 0);
    for (int j = 0; mesh.dimensions == 3 && i + j < cuts; ++j) {
      add(i + 1.0 / 3, j + 1.0 / 3);
      if (i + j + 1 < cuts) add(i + 2.0 / 3, j + 2.0 / 3);
    }
  }
  return weights;
}

}  // namespace

Point Rotor::direction(Nodes nodes) const {
  Point sum;
  for (const Face& face : faces) {
    sum += (face.shares[0] + face.shares[1] + face.shares[2]) * normal_of(face.nodes, nodes);
  }
  return sum / norm(sum);
}

Point Rotor::position(Nodes nodes) const {
  Point sum;
  for (const Face& face : faces) {
    for (int k = 0; k < 3; ++k) sum += face.shares.at(k) * nodes[closed(face.nodes).at(k)];
  }
  return sum;
}

Attached<Rotor> attach_rotor(const geometry::ElementMesh& mesh,
                             std::span<const geometry::BoundaryFace> surface, const Point& at,
                             double radius) {
  std::vector<double> distances;
  for (const geometry::BoundaryFace& face : surface) {
    const auto [a, b, c] = closed(face.nodes);
    distances.push_back(norm(
        geometry::nearest_on_triangle(at, mesh.nodes[a], mesh.nodes[b], mesh.nodes[c]).point - at));
  }
  Attached<Rotor> made{{at, {}}, std::ranges::min(distances)};
  // On a rim the rotor takes the face that looks upwards most.
  Point facing;
  double upwards = -std::numeric_limits<double>::infinity();
  for (std::size_t f = 0; f < surface.size(); ++f) {
    if (distances[f] > made.distance + 1e-6 * radius) continue;
    const Point normal = normal_of(surface[f].nodes, mesh.nodes);
    if (component(normal, mesh.dimensions - 1) <= upwards) continue;
    upwards = component(normal, mesh.dimensions - 1);
    facing = normal;
  }
  double total = 0;
  for (std::size_t f = 0; f < surface.size(); ++f) {
    if (distances[f] >= radius || dot(normal_of(surface[f].nodes, mesh.nodes), facing) < 0.5)
      continue;
    const std::array weights = corner_weights(mesh, surface[f], at, radius);
    if (weights[0] == 0) continue;
    total += weights[0] + weights[1] + weights[2];
    made.part.faces.push_back({surface[f].nodes, weights});
  }
  for (Rotor::Face& face : made.part.faces) {
    for (double& share : face.shares) share /= total;
  }
  return made;
}

}  // namespace lissom::multicopter
