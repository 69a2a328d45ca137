#pragma once

#include "solvers/coupled/scenes.hpp"
#include "solvers/rigid/measures.hpp"

namespace lissom::coupled::test {

using geometry::Box;
using geometry::Cone;
using geometry::Cylinder;
using geometry::Sphere;
using geometry::Torus;
using rigid::BodyShape;
using rigid::Freedom;

inline constexpr double g = 9.81;

inline BodyShape fixed_body(const geometry::Shape& shape, double friction) {
  BodyShape body;
  body.shape = shape;
  body.material = {.friction = friction, .kinetic_friction = friction};
  return body;
}

inline BodyShape free_body(const geometry::Shape& shape, double friction,
                           const Vector& velocity = {}, const Vector& spin = {}) {
  BodyShape body = fixed_body(shape, friction);
  body.freedom = Freedom::free;
  body.density = 600;
  body.velocity = velocity;
  body.spin = spin;
  return body;
}

inline rigid::Floor floor_with(double friction, double kinetic_friction) {
  return {.height = 0, .material = {.friction = friction, .kinetic_friction = kinetic_friction}};
}

/// As on a slope that falls towards +x with this tangent.
inline Vector gravity_on(double slope) { return (g / std::hypot(1, slope)) * Vector{slope, 0, -1}; }

inline Section rough(Section section, double friction, double kinetic_friction) {
  section.friction = friction;
  section.kinetic_friction = kinetic_friction;
  return section;
}

inline geometry::TriangleMesh mesh_of(const geometry::Shape& shape, Index faces) {
  return geometry::tessellate(shape, faces).mesh;
}

/// Standing on z = 0 about the z axis.
inline geometry::TriangleMesh cone_of(double radius, double height, Index sides) {
  geometry::TriangleMesh mesh{{{0, 0, 0}, {0, 0, height}}, {}};
  for (Index k = 0; k < sides; ++k) {
    const double angle = 2 * pi * static_cast<double>(k) / static_cast<double>(sides);
    mesh.vertices.push_back({radius * std::cos(angle), radius * std::sin(angle), 0});
    mesh.faces.push_back({0, 2 + (k + 1) % sides, 2 + k});
    mesh.faces.push_back({1, 2 + k, 2 + (k + 1) % sides});
  }
  return mesh;
}

}  // namespace lissom::coupled::test
