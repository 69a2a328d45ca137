#pragma once

#include <vector>

#include "geometry/triangle_mesh.hpp"

namespace lissom::geometry {

struct ClosedMesh {
  TriangleMesh mesh;
  /// How many faces pointed inwards.
  Index turned_faces = 0;
};

/// Makes the faces of a file into the surface of a solid: joins corners that coincide, drops faces
/// that have a corner twice, and turns faces outwards. Throws an InputError, whose message follows
/// the name of the mesh, if they are no such surface.
ClosedMesh close_mesh(const TriangleMesh& faces);

/// The connected parts of a closed mesh.
std::vector<TriangleMesh> parts_of(const TriangleMesh& mesh);

/// Whether a vertex or a face's centre of one closed mesh is inside the other.
bool overlap(const TriangleMesh& a, const TriangleMesh& b);

}  // namespace lissom::geometry
