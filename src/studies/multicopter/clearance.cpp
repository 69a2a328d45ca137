#include "studies/multicopter/clearance.hpp"

#include <algorithm>
#include <limits>

namespace lissom::multicopter {
namespace {

constexpr double tolerance = 1e-3;

/// The distance to a convex solid lies above its tangent plane, which rules out most of a face.
void approach(const geometry::SolidField& obstacle, const std::array<Point, 3>& face,
              std::vector<std::array<Point, 3>>& pieces, double& least) {
  pieces.assign(1, face);
  while (!pieces.empty()) {
    const auto [a, b, c] = pieces.back();
    pieces.pop_back();
    const Point center = (a + b + c) / 3;
    const auto [value, normal] = obstacle.at(center);
    least = std::min(least, value);
    const double bound = value + std::min({dot(normal, a - center), dot(normal, b - center),
                                           dot(normal, c - center)});
    if (!(bound < least - tolerance)) continue;
    const Point ab = (a + b) / 2;
    const Point bc = (b + c) / 2;
    const Point ca = (c + a) / 2;
    pieces.insert(pieces.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
  }
}

}  // namespace

double clearance(std::span<const geometry::BoundaryFace> surface, Nodes nodes,
                 std::span<const geometry::SolidField> obstacles) {
  double least = std::numeric_limits<double>::infinity();
  for (const geometry::SolidField& obstacle : obstacles) {
    for (const Point& node : nodes) least = std::min(least, obstacle.at(node).value);
  }
  std::vector<std::array<Point, 3>> pieces;
  for (const geometry::SolidField& obstacle : obstacles) {
    for (const geometry::BoundaryFace& face : surface) {
      const auto [a, b, c] = face.nodes;
      approach(obstacle, {nodes[a], nodes[b], nodes[c < 0 ? b : c]}, pieces, least);
    }
  }
  return least;
}

}  // namespace lissom::multicopter
