#include "formats/mesh_file.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "formats/mesh_text.hpp"
#include "formats/text_encoding.hpp"
#include "formats/text_file.hpp"

namespace lissom::formats {
namespace fs = std::filesystem;
namespace {

using geometry::TriangleMesh;

constexpr Index max_bytes = 256'000'000;

// A binary STL has 80 bytes of any text, a count, and for each face a normal, three corners and
// two spare bytes.
constexpr Index header_bytes = 84;
constexpr Index face_bytes = 50;
static_assert(std::endian::native == std::endian::little);

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

TriangleMesh parse_binary_stl(const fs::path& path, const std::string& bytes, Index count) {
  TriangleMesh mesh{std::vector<Vec3<double>>(3 * count), std::vector<geometry::Face>(count)};
  for (Index f = 0; f < count; ++f) {
    for (Index k = 0; k < 3; ++k) {
      std::array<float, 3> corner{};
      std::memcpy(corner.data(), &bytes.at(f * face_bytes + (k + 1) * sizeof(corner)),
                  sizeof(corner));
      mesh.faces[f][k] = 3 * f + k;
      mesh.vertices[3 * f + k] = {corner[0], corner[1], corner[2]};
      if (!is_finite(mesh.vertices[3 * f + k])) {
        refuse(path, fmt::format("face {} has a coordinate that is not finite", f + 1));
      }
    }
  }
  return mesh;
}

/// Known by its length, since its header may begin with "solid" as the text form does.
std::optional<TriangleMesh> read_binary_stl(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  const File file(path, File::Mode::read);
  const Index size = file.size();
  const std::string start = file.read(0, 4096);
  if (std::ssize(start) < header_bytes) return std::nullopt;
  std::uint32_t stated = 0;
  std::memcpy(&stated, &start[header_bytes - sizeof(stated)], sizeof(stated));

  const Index count = (size - header_bytes) / face_bytes;
  const bool named_stl = lower_case(path.extension().string()) == ".stl";
  const bool is_binary = start.find('\0') != std::string::npos && !is_utf16(start);
  // Programs that write faces as they go leave the count at zero.
  const bool uncounted = named_stl && stated == 0 && (size - header_bytes) % face_bytes == 0;
  if (count != stated && !uncounted) {
    if (!named_stl || !is_binary) return std::nullopt;
    refuse(path, fmt::format("has room for {}, but its header counts {}; it is cut short, or is no "
                             "binary STL file",
                             counted(count, "face"), stated));
  }
  if (size > max_bytes) {
    refuse(path, fmt::format("is {}; expected at most {}", format_bytes(static_cast<double>(size)),
                             format_bytes(max_bytes)));
  }
  return parse_binary_stl(path, file.read(header_bytes, count * face_bytes), count);
}

TriangleMesh read_text_mesh(const fs::path& path) {
  const std::string content = read_text(path, max_bytes);
  const MeshText text(path, content);
  for (MeshText scan = text; scan.next();) {
    if (scan.has("v")) return parse_obj(text);
    if (scan.has("facet") || scan.has("outer")) return parse_stl(text);
  }
  return {};
}

}  // namespace

TriangleMesh read_mesh(const fs::path& path) {
  std::optional<TriangleMesh> mesh;
  try {
    mesh = read_binary_stl(path);
  } catch (const MachineError& failure) {
    throw InputError(failure.what());
  }
  if (!mesh) mesh = read_text_mesh(path);
  if (mesh->faces.empty()) refuse(path, "has no faces; expected an OBJ or STL file of a surface");
  return std::move(*mesh);
}

}  // namespace lissom::formats
