#include "formats/ply.hpp"

#include <fmt/core.h>

#include <cstdint>

#include "base/bytes.hpp"

namespace lissom::formats {
namespace {

void declare(std::string& header, const std::vector<PlyProperty>& properties) {
  for (const PlyProperty& property : properties) {
    header +=
        fmt::format("property {} {}\n", property.is_single ? "float" : "double", property.name);
  }
}

void add_row(Encoder& body, const std::vector<PlyProperty>& properties, Index row) {
  for (const PlyProperty& property : properties) {
    const double value = property.values[row];
    property.is_single ? body(static_cast<float>(value)) : body(value);
  }
}

}  // namespace

std::string ply_bytes(const PlyMesh& mesh) {
  std::string header =
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n",
                  mesh.comment, mesh.vertices);
  declare(header, mesh.properties);
  if (!mesh.faces.empty()) {
    header +=
        fmt::format("element face {}\nproperty list uchar int vertex_indices\n", mesh.faces.size());
    declare(header, mesh.face_properties);
  }
  if (!mesh.edges.empty()) {
    header += fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n",
                          mesh.edges.size());
  }

  Encoder body;
  for (Index vertex = 0; vertex < mesh.vertices; ++vertex) add_row(body, mesh.properties, vertex);
  for (Index face = 0; face < std::ssize(mesh.faces); ++face) {
    body(std::uint8_t{3});
    for (const Index corner : mesh.faces[face]) body(static_cast<std::int32_t>(corner));
    add_row(body, mesh.face_properties, face);
  }
  for (const auto& [from, to] : mesh.edges)
    body(static_cast<std::int32_t>(from), static_cast<std::int32_t>(to));
  return header + "end_header\n" + body.take();
}

}  // namespace lissom::formats
