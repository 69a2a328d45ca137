#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geometry/element_mesh.hpp"
#include "geometry/outline.hpp"
#include "geometry/triangle_mesh.hpp"

namespace lissom::formats {

/// A solid as a user's file gives it, in the file's units.
struct BodyFile {
  /// Elements that are ready for use, faces that should enclose it, or the loops around it in 2D.
  std::variant<geometry::ElementMesh, geometry::TriangleMesh, geometry::Loops> content;
  /// What was repaired, reduced or left out.
  std::vector<std::string> notes;
};

/// Reads Gmsh, TetGen, Medit, legacy VTK, OBJ, STL, SVG or a table of points. TetGen's files are
/// known by their extensions and the rest by content. Throws an InputError with file and place.
BodyFile read_body(const std::filesystem::path& path);

/// The other half of a TetGen mesh: x.ele for x.node, and the reverse. It need not exist.
std::optional<std::filesystem::path> companion_of(const std::filesystem::path& path);

}  // namespace lissom::formats
