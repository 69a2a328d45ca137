#pragma once

// The parts of a boundary solve that handle one sample, loop or edge.

#include <cmath>

#include "exec/span.hpp"
#include "geometry/motion.hpp"
#include "geometry/triangle_mesh.hpp"
#include "solvers/vortex/biot_savart.hpp"

namespace lissom::vortex::walls {

template <class Real, class Space>
struct PlacePoint {
  geometry::Pose<Real> pose;
  Span<const Vec3<Real>, Space> local;
  Span<Vec3<Real>, Space> placed;

  HOST_DEVICE void operator()(Index i) const { placed[i] = pose.to_world(local[i]); }
};

/// Adds `terms` to `sums`, or with no terms clears them.
template <class Real, class Space>
struct Accumulate {
  Span<const Vec3<Real>, Space> terms;
  Span<Vec3<Real>, Space> sums;

  HOST_DEVICE void operator()(Index i) const {
    sums[i] = terms.size() > 0 ? sums[i] + terms[i] : Vec3<Real>{};
  }
};

/// The velocity that is still wanted at a sample, in the body's frame.
template <class Real, class Space>
struct FindWanted {
  geometry::Pose<Real> pose;
  /// About the motion's axis [rad/s].
  Real rate = 0;
  /// The wall's velocity at a unit rate.
  Span<const Vec3<Real>, Space> turning;
  Span<const Vec3<Real>, Space> normals;
  Span<const Vec3<Real>, Space> flow;
  Span<const Vec3<Real>, Space> from_bodies;
  /// The normal component of each sample, or all three.
  Span<Real, Space> wanted;

  HOST_DEVICE void operator()(Index i) const {
    const Vec3<Real> lack =
        fma(rate, turning[i], pose.rotation.undo(pose.velocity - flow[i] - from_bodies[i]));
    if (wanted.size() == normals.size()) {
      wanted[i] = dot(lack, normals[i]);
    } else {
      wanted[3 * i] = lack.x;
      wanted[3 * i + 1] = lack.y;
      wanted[3 * i + 2] = lack.z;
    }
  }
};

template <class Real>
struct Progress {
  Real largest = 0;
  Real largest_change = 0;
};

/// A term for reduce().
template <class Real, class Space>
struct CompareWanted {
  using Value = Progress<Real>;

  Span<const Real, Space> wanted;
  Span<const Real, Space> earlier;

  HOST_DEVICE Value operator()(Index i) const {
    return {std::fabs(wanted[i]), std::fabs(wanted[i] - earlier[i])};
  }
  HOST_DEVICE static Value combine(const Value& a, const Value& b) {
    return {std::fmax(a.largest, b.largest), std::fmax(a.largest_change, b.largest_change)};
  }
};

/// A matrix is stored in tiles, each by columns: a warp reads neighbouring numbers, and a tile fits
/// a CPU's first-level cache. One element of a loop multiplies one row of one tile.
struct Tiling {
  static constexpr Index height = 32;
  static constexpr Index width = 32;

  Index rows = 0;
  Index columns = 0;

  HOST_DEVICE Index padded_rows() const { return (rows + height - 1) / height * height; }
  HOST_DEVICE Index strips() const { return (columns + width - 1) / width; }
  HOST_DEVICE Index elements() const { return strips() * padded_rows(); }
  HOST_DEVICE static Index place(Index element, Index column_of_tile) {
    return (element / height * width + column_of_tile) * height + element % height;
  }
};

template <class Real, class Space>
struct MultiplyTileRow {
  Tiling tiling;
  Span<const Real, Space> matrix;
  Span<const Real, Space> vector;
  Span<Real, Space> parts;

  HOST_DEVICE void operator()(Index element) const {
    const auto strip =
        vector.subspan(element / tiling.padded_rows() * Tiling::width, Tiling::width);
    const Index first = Tiling::place(element, 0);
    Real sum = 0;
    for (Index k = 0; k < strip.size(); ++k) {
      sum = fma(matrix[first + k * Tiling::height], strip[k], sum);
    }
    parts[element] = sum;
  }
};

template <class Real, class Space>
struct SumRow {
  Tiling tiling;
  Span<const Real, Space> parts;
  Span<Real, Space> product;

  HOST_DEVICE void operator()(Index row) const {
    Real sum = 0;
    for (Index i = row; i < parts.size(); i += tiling.padded_rows()) sum += parts[i];
    product[row] = sum;
  }
};

template <class Real, class Space>
struct LoadEdge {
  Span<const geometry::MeshEdge, Space> edges;
  Span<const Vec3<Real>, Space> vertices;
  Span<const Real, Space> loops;
  Span<Real, Space> circulations;
  Span<Source<Real>, Space> sources;

  HOST_DEVICE void operator()(Index j) const {
    const geometry::MeshEdge edge = edges[j];
    circulations[j] = loops[edge.left] - loops[edge.right];
    sources[j] = make_source(vertices[edge.start], vertices[edge.end], circulations[j]);
  }
};

}  // namespace lissom::vortex::walls
