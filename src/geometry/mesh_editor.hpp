#pragma once

#include <vector>

#include "geometry/triangle_mesh.hpp"

namespace lissom::geometry {

/// Local changes to a closed mesh, each of which leaves it closed and keeps its holes and parts.
class MeshEditor {
 public:
  explicit MeshEditor(TriangleMesh mesh);

  /// Removed faces and vertices keep their places in it.
  const TriangleMesh& mesh() const { return mesh_; }
  /// Without them.
  TriangleMesh result() const;

  /// None for a removed vertex.
  const std::vector<Index>& faces_at(Index vertex) const { return faces_at_[vertex]; }
  std::vector<Index> neighbours(Index vertex) const;
  /// The corner of `face` that follows `vertex`.
  Index after(Index face, Index vertex) const;
  /// The face in which `to` follows `from`; -1 if there is no such edge.
  Index face_along(Index from, Index to) const;
  /// The third corner of that face.
  Index apex(Index from, Index to) const { return after(face_along(from, to), to); }

  void move(Index vertex, const Vec3<double>& position) { mesh_.vertices[vertex] = position; }
  /// Adds a vertex in the middle of an edge.
  void split(Index a, Index b);
  /// Merges `gone` into its neighbour `kept`. False if that would pinch the surface.
  bool collapse(Index gone, Index kept);
  /// Replaces an edge by the one between its apexes. False if that one exists.
  bool flip(Index a, Index b);

 private:
  void add_face(const Face& face);
  void replace_corner(Index face, Index old_vertex, Index new_vertex);

  TriangleMesh mesh_;
  std::vector<std::vector<Index>> faces_at_;
};

}  // namespace lissom::geometry
