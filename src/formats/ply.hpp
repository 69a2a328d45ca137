#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/index.hpp"

namespace lissom::formats {

struct PlyProperty {
  std::string name;
  bool is_single = false;
  /// One for each vertex, or for each face.
  std::vector<double> values;
};

struct PlyMesh {
  std::string comment;
  Index vertices = 0;
  /// x, y and z among them.
  std::vector<PlyProperty> properties;
  std::vector<std::array<Index, 2>> edges;
  std::vector<std::array<Index, 3>> faces;
  std::vector<PlyProperty> face_properties;
};

/// A binary PLY file.
std::string ply_bytes(const PlyMesh& mesh);

}  // namespace lissom::formats
