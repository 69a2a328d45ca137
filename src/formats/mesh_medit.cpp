#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/body_readers.hpp"
#include "formats/mesh_cells.hpp"

namespace lissom::formats {
namespace {

/// The cells that are refused, by the start of their keywords.
constexpr auto types = std::to_array<std::pair<std::string_view, CellType>>({
    {"trianglesp3", {0, 2, 0, "cubic triangles"}},
    {"trianglesp4", {0, 2, 0, "quartic triangles"}},
    {"tetrahedrap3", {0, 3, 0, "cubic tetrahedra"}},
    {"tetrahedrap4", {0, 3, 0, "quartic tetrahedra"}},
    {"quad", {0, 2, 0, "quadrilaterals"}},
    {"polygon", {0, 2, 0, "polygons"}},
    {"hex", {0, 3, 0, "hexahedra"}},
    {"prism", {0, 3, 0, "prisms"}},
    {"pentahedra", {0, 3, 0, "prisms"}},
    {"pyramid", {0, 3, 0, "pyramids"}},
    {"polyhedra", {0, 3, 0, "polyhedra"}},
});

bool is_keyword(std::string_view word) {
  const char first = static_cast<char>(word.front() | 0x20);
  return first >= 'a' && first <= 'z';
}

void read_vertices(MeshStream& in, MeshCells& cells, Index dimensions) {
  for (Index n = in.count(dimensions + 1, "vertices"); n > 0; --n) {
    const auto coordinate = [&] { return in.real("a coordinate"); };
    cells.add_node({coordinate(), coordinate(), dimensions == 3 ? coordinate() : 0}, in);
    in.integer("a vertex's reference");
    in.end_row();
  }
}

void read_cells(MeshStream& in, MeshCells& cells, int dimensions, int nodes) {
  std::vector<Index> corners(nodes);
  for (Index e = in.count(nodes + 1, "elements"); e > 0; --e) {
    for (Index& corner : corners) corner = in.integer("a vertex's number");
    const Index tag = in.integer("an element's reference");
    in.end_row();
    cells.add({0, dimensions, nodes, "", true}, corners, tag, in.place());
  }
}

void skip_section(MeshStream& in, MeshCells& cells, std::string_view keyword) {
  for (const auto& [start, type] : types) {
    if (keyword.starts_with(start) && in.peek() != "0") cells.skip(type, in.place());
  }
  while (!in.peek().empty() && !is_keyword(in.peek())) in.word("a number");
}

}  // namespace

BodyFile parse_medit(MeshStream in) {
  in.require("MeshVersionFormatted");
  in.integer("the version");
  MeshCells cells(in, 1);
  Index dimensions = 3;
  bool ends = false;
  while (!in.peek().empty()) {
    ends = in.take("End");
    if (ends) break;
    const std::string keyword = lower_case(in.word("a keyword"));
    if (!is_keyword(keyword)) {
      in.refuse(fmt::format("has \"{}\" after the rows that were counted; expected a keyword",
                            excerpt(keyword)));
    }
    if (keyword == "dimension") {
      dimensions = in.integer("the dimension");
      if (dimensions != 2 && dimensions != 3) {
        in.refuse(fmt::format("has the dimension {}; expected 2 or 3", dimensions));
      }
    } else if (keyword == "vertices") {
      read_vertices(in, cells, dimensions);
    } else if (keyword == "triangles" || keyword == "trianglesp2") {
      read_cells(in, cells, 2, keyword.ends_with('2') ? 6 : 3);
    } else if (keyword == "tetrahedra" || keyword == "tetrahedrap2") {
      read_cells(in, cells, 3, keyword.ends_with('2') ? 10 : 4);
    } else {
      skip_section(in, cells, keyword);
    }
  }
  BodyFile body = cells.finish();
  // Some writers leave the keyword out, but boundary faces come before the tetrahedra.
  if (!ends && std::holds_alternative<geometry::TriangleMesh>(body.content)) {
    in.refuse("has no tetrahedra and no keyword End, so it seems to be cut short");
  }
  return body;
}

}  // namespace lissom::formats
