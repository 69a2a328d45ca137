#include <algorithm>
#include <limits>
#include <map>

#include "geometry/nearest_point.hpp"
#include "studies/multicopter/design.hpp"

namespace lissom::multicopter {
namespace {

/// The columns of the transposed inverse.
Frame dual_of(const Frame& f) {
  const double determinant = dot(f.x, cross(f.y, f.z));
  return {cross(f.y, f.z) / determinant, cross(f.z, f.x) / determinant,
          cross(f.x, f.y) / determinant};
}

/// Of each corner's linear shape function.
std::array<Point, 4> gradients_in(const geometry::ElementMesh& mesh, Index element) {
  const auto edge = [&](int k) {
    return mesh.nodes[mesh.elements[element].at(k)] - mesh.nodes[mesh.elements[element][0]];
  };
  const bool flat = mesh.dimensions == 2;
  const Frame dual = dual_of({edge(1), edge(2), flat ? Point{0, 0, 1} : edge(3)});
  const Point last = flat ? Point{} : dual.z;
  return {Point{} - dual.x - dual.y - last, dual.x, dual.y, last};
}

double distance_to(const geometry::ElementMesh& mesh, Index element, const Point& at) {
  const auto corner = [&](int k) { return mesh.nodes[mesh.elements[element].at(k % 4)]; };
  const auto to_face = [&](int k) {
    return norm(geometry::nearest_on_triangle(at, corner(k), corner(k + 1), corner(k + 2)).point -
                at);
  };
  if (mesh.dimensions == 2) return to_face(0);
  const std::array gradients = gradients_in(mesh, element);
  double distance = std::numeric_limits<double>::infinity();
  bool inside = true;
  for (int k = 0; k < 4; ++k) {
    if (dot(gradients.at(k), at - corner(k + 1)) >= 0) continue;
    inside = false;
    distance = std::min(distance, to_face(k + 1));
  }
  return inside ? 0 : distance;
}

}  // namespace

Point Sensor::position(Nodes nodes) const {
  Point sum;
  for (const Term& term : terms) sum += term.share * nodes[term.node];
  return sum;
}

Frame Sensor::frame(Nodes nodes, int dimensions) const {
  Frame f{{}, {}, {0, 0, dimensions == 2 ? 1.0 : 0.0}};
  for (const Term& term : terms) {
    const Point offset = nodes[term.node] - nodes[terms.front().node];
    f = {f.x + term.gradient.x * offset, f.y + term.gradient.y * offset,
         f.z + term.gradient.z * offset};
  }
  // Newton's iteration for the rotation of the polar decomposition. It reaches rounding from
  // stretches between a fifth and five.
  for (int k = 0; k < 7; ++k) {
    const Frame dual = dual_of(f);
    f = {0.5 * (f.x + dual.x), 0.5 * (f.y + dual.y), 0.5 * (f.z + dual.z)};
  }
  return f;
}

Attached<Sensor> attach_sensor(const geometry::ElementMesh& mesh, const Point& at, double radius) {
  Attached<Sensor> made{{at, {}, {}}, std::numeric_limits<double>::infinity()};
  std::map<Index, Sensor::Term> terms;
  double total = 0;
  for (Index e = 0; e < std::ssize(mesh.elements); ++e) {
    const double distance = distance_to(mesh, e, at);
    made.distance = std::min(made.distance, distance);
    if (distance >= radius) continue;
    const double weight = element_volume(mesh, e) * (1 - distance / radius);
    const std::array gradients = gradients_in(mesh, e);
    const Point from_center = at - element_center(mesh, e);
    total += weight;
    for (int k = 0; k < mesh.corners(); ++k) {
      Sensor::Term& term = terms[mesh.elements[e].at(k)];
      term.share += weight * (1.0 / mesh.corners() + dot(gradients.at(k), from_center));
      term.gradient += weight * gradients.at(k);
    }
  }
  for (const auto& [node, term] : terms) {
    made.part.terms.push_back({node, term.share / total, term.gradient / total});
  }
  return made;
}

}  // namespace lissom::multicopter
