#pragma once

#include <filesystem>

#include "geometry/triangle_mesh.hpp"

namespace lissom::formats {

/// The faces of an OBJ file, or of a binary or text STL file, known by its content. Vertices are
/// as the file lists them, so those of an STL are not joined. Throws an InputError naming the file
/// if it cannot be read or has no face.
geometry::TriangleMesh read_mesh(const std::filesystem::path& path);

}  // namespace lissom::formats
