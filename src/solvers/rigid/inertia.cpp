#include "solvers/rigid/inertia.hpp"

namespace lissom::rigid {
namespace {

using Point = Vec3<double>;
using Tensor = Symmetric<double>;

// These give the mean of p p' over the solid, about its centre.

void add_outer(Tensor& sum, double weight, const Point& p) {
  const Point q = weight * p;
  sum = {sum.xx + q.x * p.x, sum.yy + q.y * p.y, sum.zz + q.z * p.z,
         sum.xy + q.x * p.y, sum.xz + q.x * p.z, sum.yz + q.y * p.z};
}

Tensor round_about(const Point& axis, double along, double across) {
  Tensor spread{across, across, across};
  add_outer(spread, along - across, axis);
  return spread;
}

Tensor spread_of(const geometry::Sphere& sphere) {
  const double each = sphere.radius * sphere.radius / 5;
  return {each, each, each};
}

Tensor spread_of(const geometry::Box& box) {
  const auto& [x, y, z] = box.size;
  return {x * x / 12, y * y / 12, z * z / 12};
}

Tensor spread_of(const geometry::Cylinder& cylinder) {
  return round_about(cylinder.axis, cylinder.height * cylinder.height / 12,
                     cylinder.radius * cylinder.radius / 4);
}

Tensor spread_of(const geometry::Cone& cone) {
  return round_about(cone.axis, 3 * cone.height * cone.height / 80,
                     3 * cone.radius * cone.radius / 20);
}

Tensor spread_of(const geometry::Torus& torus) {
  const double tube = torus.tube_radius * torus.tube_radius;
  return round_about(torus.axis, tube / 4, torus.radius * torus.radius / 2 + 3 * tube / 8);
}

/// Summed over the tetrahedra from the centre to each face.
Tensor spread_of(const geometry::TriangleMesh& mesh) {
  const geometry::Measures whole = geometry::measure(mesh);
  Tensor spread;
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    auto [a, b, c] = mesh.corners(f);
    for (Point* corner : {&a, &b, &c}) *corner = *corner - whole.center;
    const double weight = dot(a, cross(b, c)) / (120 * whole.volume);
    for (const Point& p : {a, b, c, a + b + c}) add_outer(spread, weight, p);
  }
  return spread;
}

}  // namespace

Symmetric<double> inertia_of(const geometry::Shape& shape) {
  const Tensor s = std::visit([](const auto& solid) { return spread_of(solid); }, shape);
  return {s.yy + s.zz, s.xx + s.zz, s.xx + s.yy, -s.xy, -s.xz, -s.yz};
}

}  // namespace lissom::rigid
