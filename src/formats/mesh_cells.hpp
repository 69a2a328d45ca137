#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/body_file.hpp"
#include "formats/mesh_stream.hpp"

namespace lissom::formats {

struct CellType {
  /// The format's number for it.
  Index code = 0;
  int dimensions = 0;
  /// Corners come first. 0 where the count varies.
  int nodes = 0;
  /// For messages, in the plural.
  std::string_view name;
  /// Whether it is a linear or quadratic triangle or tetrahedron.
  bool usable = false;
};

/// Collects the nodes and cells of a file, and makes a body of those of the highest dimension.
/// The others are what meshers write for its boundary.
class MeshCells {
 public:
  /// Cells come from `in`, and call the first node `first_number`.
  MeshCells(const MeshStream& in, Index first_number) : in_(in), first_number_(first_number) {}

  /// Refuses, at the place of `from`, a position that is not finite.
  void add_node(const Vec3<double>& position, const MeshStream& from);
  /// Tells of a block of cells that the reader skips, since they are not usable.
  void skip(const CellType& type, Index place);
  void add(const CellType& type, std::span<const Index> nodes, Index tag, Index place);

  /// Triangles that are not in a plane of constant z become a surface.
  BodyFile finish();

 private:
  struct Group {
    std::vector<geometry::Element> elements;
    std::vector<Index> tags;
    std::vector<Index> places;
    Index quadratic = 0;
    /// The first type that is not usable, and where it is.
    std::string other;
    Index other_place = 0;
  };

  void check_corners(const Group& group, int corners) const;

  const MeshStream& in_;
  Index first_number_;
  std::vector<Vec3<double>> nodes_;
  /// By dimension.
  std::array<Group, 4> groups_;
};

}  // namespace lissom::formats
