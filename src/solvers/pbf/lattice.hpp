#pragma once

#include "base/index.hpp"
#include "geometry/triangle_mesh.hpp"

namespace lissom::pbf {

/// The centres of a block of cells, numbered along x, then y, then z. In 2D it has one layer, z =
/// 0.
struct Lattice {
  Vec3<double> first;
  Vec3<double> step;
  Vec3<Index> counts{1, 1, 1};

  /// As many whole cells of that size as fit, from the low corner on, or else centred.
  static Lattice within(const geometry::Bounds& box, int dimensions, double spacing, bool centred);
  /// Cells of about that size that fill the box exactly.
  static Lattice filling(const geometry::Bounds& box, int dimensions, double spacing);

  /// As a real number, which does not overflow.
  double size() const {
    return static_cast<double>(counts.x) * static_cast<double>(counts.y) *
           static_cast<double>(counts.z);
  }
  Vec3<Index> cell(Index site) const {
    return {site % counts.x, site / counts.x % counts.y, site / counts.x / counts.y};
  }
  /// The cell may lie outside the block.
  Vec3<double> at(const Vec3<Index>& cell) const {
    const Vec3<double> n = vec_cast<double>(cell);
    return first + Vec3<double>{n.x * step.x, n.y * step.y, n.z * step.z};
  }
};

}  // namespace lissom::pbf
