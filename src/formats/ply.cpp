#include "formats/ply.hpp"

#include <fmt/core.h>

#include <cstdint>

#include "base/bytes.hpp"

namespace lissom::formats {

std::string ply_bytes(const PlyMesh& mesh) {
  std::string header =
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n",
                  mesh.comment, mesh.vertices);
  for (const PlyProperty& property : mesh.properties) {
    header +=
        fmt::format("property {} {}\n", property.is_single ? "float" : "double", property.name);
  }
  if (!mesh.edges.empty()) {
    header += fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n",
                          mesh.edges.size());
  }

  Encoder body;
  for (Index vertex = 0; vertex < mesh.vertices; ++vertex) {
    for (const PlyProperty& property : mesh.properties) {
      const double value = property.values[vertex];
      property.is_single ? body(static_cast<float>(value)) : body(value);
    }
  }
  for (const auto& [from, to] : mesh.edges)
    body(static_cast<std::int32_t>(from), static_cast<std::int32_t>(to));
  return header + "end_header\n" + body.take();
}

}  // namespace lissom::formats
