#pragma once

#include <vector>

#include "geometry/triangle_mesh.hpp"

namespace lissom::geometry {

/// Nested boxes round the faces of a mesh, which must have a face and outlive the tree.
class FaceTree {
 public:
  explicit FaceTree(const TriangleMesh& mesh);

  Vec3<double> nearest_point(const Vec3<double>& target) const;

 private:
  // Node n covers a range of order_, and nodes 2n + 1 and 2n + 2 its two halves.
  void build(Index node, Index first, Index last, const std::vector<Vec3<double>>& centers);
  void search(Index node, Index first, Index last, const Vec3<double>& target,
              Vec3<double>& best) const;

  const TriangleMesh& mesh_;
  std::vector<Index> order_;
  std::vector<Bounds> boxes_;
};

}  // namespace lissom::geometry
