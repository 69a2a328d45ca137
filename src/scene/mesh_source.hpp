#pragma once

#include "scene/element_mesh.hpp"

namespace lissom::scene {

/// The mesh of the `file` of an element mesh's key, in the file's units, made by a mesher where
/// the file has only a surface or an outline. Its hash is not set.
PlacedMesh read_mesh_source(const config::Value& key, GeneratedFiles& generated);

/// Refuses, at `cause`, a number of elements whose mesh alone would not fit in memory.
void require_room(const config::Value& cause, double elements, double bytes_each);

}  // namespace lissom::scene
