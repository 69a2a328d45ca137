#pragma once

// The balls with which a body feels others. Each lies just inside the surface, so that the corner
// of a cube on an equal cube is nearer to the face below than to the face beside it.

#include "solvers/rigid/model.hpp"

namespace lissom::rigid {

/// No other body that it can meet is narrower than `narrowest` [m], which is infinite if all of
/// them are spheres.
void add_primitive_sites(Body& body, double narrowest);

/// The mesh has a longest side of 1, and its point p lies at scale * p + shift in the body's frame.
void add_mesh_sites(Body& body, const geometry::TriangleMesh& mesh, double scale,
                    const Vec3<double>& shift);

}  // namespace lissom::rigid
