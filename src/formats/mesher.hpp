#pragma once

// Gmsh and TetGen run as programs, since their licences do not allow linking. Both functions throw
// an InputError with the mesher's words if it fails, and a MachineError if it is stopped.

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "geometry/element_mesh.hpp"
#include "geometry/outline.hpp"
#include "geometry/triangle_mesh.hpp"

namespace lissom::formats {

/// Says how to install it.
class MissingMesher : public InputError {
 public:
  using InputError::InputError;
};

/// Triangles with edges of about `size`, by Gmsh. Every point of the patches is a node.
geometry::ElementMesh mesh_patches(const std::vector<geometry::Patch>& patches, double size);

/// Tetrahedra with edges of about `size`, by TetGen. They fill what lies within an odd
/// number of the parts of a closed surface, and are smaller where its faces are.
geometry::ElementMesh mesh_surface(const geometry::TriangleMesh& surface, double size);

/// As a Gmsh 2.2 text file without tags, from which the same bits are read.
std::string gmsh_text(const geometry::ElementMesh& mesh);

}  // namespace lissom::formats
