#include <fmt/core.h>

#include <charconv>

#include "base/text.hpp"
#include "formats/mesh_text.hpp"
#include "geometry/polygon.hpp"

namespace lissom::formats {
namespace {

/// Reads "7", "7/2/3" or "-1". Vertices count from 1, or back from the last of the `known` so far.
Index corner_of(const MeshText& text, std::string_view word, Index known, Index total) {
  const std::string_view digits = word.substr(0, word.find('/'));
  const char* const end = digits.data() + digits.size();
  Index number = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, number);
  if (error != std::errc() || stop != end || number == 0 || number > total || number < -known) {
    text.refuse(
        fmt::format("a face has the corner \"{}\"; expected the number of a vertex, from 1 "
                    "to {}",
                    excerpt(word), total));
  }
  return number > 0 ? number - 1 : known + number;
}

}  // namespace

geometry::TriangleMesh parse_obj(MeshText text) {
  geometry::TriangleMesh mesh;
  // A face may come before its vertices.
  for (MeshText scan = text; scan.next();) {
    if (scan.has("v")) mesh.vertices.push_back(scan.point(1));
    if (scan.has("surf")) scan.refuse("has a free-form surface; export it as polygons");
  }
  Index known = 0;
  while (text.next()) {
    if (text.has("v")) ++known;
    if (!text.has("f")) continue;
    std::vector<Index> corners(text.words().size() - 1);
    for (std::size_t k = 0; k < corners.size(); ++k) {
      corners[k] = corner_of(text, text.words()[k + 1], known, std::ssize(mesh.vertices));
    }
    if (corners.size() < 3) {
      text.refuse(fmt::format("a face has {}; expected at least 3",
                              counted(std::ssize(corners), "corner")));
    }
    add_polygon(mesh, std::move(corners));
  }
  return mesh;
}

}  // namespace lissom::formats
