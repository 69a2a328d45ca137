#include "geometry/shape.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/fit.hpp"
#include "geometry/primitives.hpp"
#include "geometry/remesh.hpp"

namespace lissom::geometry {
namespace {

using Point = Vec3<double>;
using std::numbers::pi;

Measures measures_of(const Sphere& sphere) {
  const double surface = 4 * pi * sphere.radius * sphere.radius;
  return {surface, surface * sphere.radius / 3, sphere.center};
}

Measures measures_of(const Box& box) {
  const auto [x, y, z] = box.size;
  return {2 * (x * y + y * z + z * x), x * y * z, box.center};
}

Measures measures_of(const Cylinder& cylinder) {
  const auto& [center, axis, radius, height] = cylinder;
  return {2 * pi * radius * (radius + height), pi * radius * radius * height, center};
}

Measures measures_of(const Cone& cone) {
  const auto& [center, axis, radius, height] = cone;
  return {pi * radius * (radius + std::hypot(radius, height)), pi * radius * radius * height / 3,
          center - height / 4 * axis};
}

Measures measures_of(const Torus& torus) {
  const double surface = 4 * pi * pi * torus.radius * torus.tube_radius;
  return {surface, surface * torus.tube_radius / 2, torus.center};
}

Measures measures_of(const TriangleMesh& mesh) {
  const Point apex = mesh.vertices.front();
  Point moment;
  for (Index f = 0; f < std::ssize(mesh.faces); ++f) {
    const Point base = face_center(mesh, f) - apex;
    moment += dot(base, area_vector(mesh, f)) / 4 * base;
  }
  const double enclosed = volume(mesh);
  return {area(mesh), enclosed, apex + moment / enclosed};
}

Tessellation with_flat_faces(TriangleMesh mesh) {
  Tessellation result{std::move(mesh), {}, {}};
  for (Index f = 0; f < std::ssize(result.mesh.faces); ++f) {
    result.points.push_back(face_center(result.mesh, f));
    result.normals.push_back(unit_or_zero(area_vector(result.mesh, f)));
  }
  return result;
}

/// Moves a face's point to the distance `radius` from `center`.
void round_off(Tessellation& surface, std::size_t face, const Point& center, double radius) {
  surface.normals[face] = unit_or_zero(surface.points[face] - center);
  surface.points[face] = center + radius * surface.normals[face];
}

template <class Primitive>
TriangleMesh inscribed(const Primitive& primitive, Index faces) {
  return mesh_of(primitive, even_edge(measures_of(primitive).area, faces));
}

/// The finer mesh stands for the true surface, from which it departs a 36th as far.
template <class Primitive>
Tessellation fitted(const Primitive& primitive, Index faces) {
  return with_flat_faces(fit_faces(inscribed(primitive, faces), inscribed(primitive, 36 * faces)));
}

Tessellation tessellation_of(const Sphere& sphere, Index faces) {
  const double splits = std::round(std::log2(static_cast<double>(faces) / 20) / 2);
  Tessellation result = with_flat_faces(icosphere(sphere, std::max(0, static_cast<int>(splits))));
  for (std::size_t f = 0; f < result.points.size(); ++f) {
    round_off(result, f, sphere.center, sphere.radius);
  }
  result.smooth = true;
  return result;
}

Tessellation tessellation_of(const Box& box, Index faces) {
  return with_flat_faces(inscribed(box, faces));
}

Tessellation tessellation_of(const Cylinder& cylinder, Index faces) {
  return fitted(cylinder, faces);
}

Tessellation tessellation_of(const Cone& cone, Index faces) { return fitted(cone, faces); }

Tessellation tessellation_of(const Torus& torus, Index faces) {
  Tessellation result = with_flat_faces(inscribed(torus, faces));
  const double tightest = std::min(torus.tube_radius, torus.radius - torus.tube_radius);
  result.smooth = tightest > 1.5 * mean_edge(result.mesh);
  if (!result.smooth) return fitted(torus, faces);
  for (std::size_t f = 0; f < result.points.size(); ++f) {
    const Point offset = result.points[f] - torus.center;
    const Point outwards = unit_or_zero(offset - dot(offset, torus.axis) * torus.axis);
    round_off(result, f, torus.center + torus.radius * outwards, torus.tube_radius);
  }
  return result;
}

Tessellation tessellation_of(const TriangleMesh& mesh, Index faces) {
  const bool fits = 4 * std::abs(std::ssize(mesh.faces) - faces) <= faces && is_even(mesh);
  return with_flat_faces(fits ? mesh : fit_faces(remesh(mesh, faces), mesh));
}

}  // namespace

Measures measure(const Shape& shape) {
  return std::visit([](const auto& solid) { return measures_of(solid); }, shape);
}

Tessellation tessellate(const Shape& shape, Index faces) {
  return std::visit([&](const auto& solid) { return tessellation_of(solid, faces); }, shape);
}

}  // namespace lissom::geometry
