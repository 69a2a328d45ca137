#pragma once

#include "geometry/triangle_mesh.hpp"

namespace lissom::geometry {

/// Faces whose corners lie on a curved surface cut inside its bulges, so they enclose too little.
/// This moves the vertices of such a closed mesh until its faces lie on `surface` on average. Those
/// among flat faces stay, and so do thin rims.
TriangleMesh fit_faces(TriangleMesh mesh, const TriangleMesh& surface);

}  // namespace lissom::geometry
