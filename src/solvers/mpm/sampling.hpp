#pragma once

#include "geometry/shape.hpp"
#include "solvers/mpm/model.hpp"

namespace lissom::mpm {

/// One body to add.
struct BodyShape {
  geometry::Shape shape;
  Law law = Law::elastic;
  Material material;
  /// Of its centre of volume [m/s], and about it [rad/s].
  Vec3<double> velocity;
  Vec3<double> spin;
};

/// About how many particles add_body() gives. It allocates nothing.
double particles_in(const geometry::Shape& shape, double cell);

/// Fills the shape from a lattice of about half a cell, with particles that have its mass between
/// them. Throws an InputError if it is too thin to hold any, or the lattice too large.
void add_body(Model& model, const BodyShape& body);

}  // namespace lissom::mpm
