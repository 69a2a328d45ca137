#pragma once

// Closed meshes with edges of about a given length, and their vertices on a primitive.

#include "geometry/shape.hpp"

namespace lissom::geometry {

/// An icosahedron whose faces are split in four, `splits` times over.
TriangleMesh icosphere(const Sphere& sphere, int splits);

TriangleMesh mesh_of(const Box& box, double edge);
TriangleMesh mesh_of(const Cylinder& cylinder, double edge);
TriangleMesh mesh_of(const Cone& cone, double edge);
TriangleMesh mesh_of(const Torus& torus, double edge);

}  // namespace lissom::geometry
