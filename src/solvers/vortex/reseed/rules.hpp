#pragma once

// Splitting, merging and deletion. A rule says what becomes of segment j from the old cloud alone,
// so all segments are handled at once:
//
//   Fate fate(cloud, j)                    how many segments and new vertices take its place
//   void write(cloud, j, room, first)      writes them, from the numbers in `first` on
//
// Segments that stay as they are need no writing.

#include <cmath>
#include <limits>

#include "solvers/vortex/cloud.hpp"

namespace lissom::vortex {

struct Fate {
  Index segments = 1;
  Index vertices = 0;

  HOST_DEVICE bool is_rewritten() const { return vertices > 0; }
};

inline constexpr Index no_partner = -1;

/// Equation 5.12 of the thesis. Both halves keep the circulation.
template <class Real, class Space>
struct Split {
  Real max_length = 0;

  HOST_DEVICE Fate fate(const CloudView<Real, Space>& cloud, Index j) const {
    return norm(cloud[j].along()) > max_length ? Fate{2, 1} : Fate{};
  }

  HOST_DEVICE void write(const CloudView<Real, Space>& cloud, Index j,
                         const CloudRoom<Real, Space>& room, const Fate& first) const {
    const Index middle = room.put_vertex(first.vertices, cloud[j].middle());
    room.put_segment(first.segments, {cloud.edges[j].start, middle}, cloud.circulations[j]);
    room.put_segment(first.segments + 1, {middle, cloud.edges[j].end}, cloud.circulations[j]);
  }
};

/// Two segments that chose each other become one, in the place of the first, with the sum of their
/// strengths and the means of their lengths and midpoints. Nothing is left if the strengths cancel.
template <class Real, class Space>
struct Merge {
  static constexpr Real rounding = 4 * std::numeric_limits<Real>::epsilon();

  Span<const Index, Space> partners;

  HOST_DEVICE Fate fate(const CloudView<Real, Space>& cloud, Index j) const {
    const Index other = partners[j];
    if (other == no_partner || partners[other] != j) return {};
    const Vec3<Real> a = cloud[j].strength();
    const Vec3<Real> b = cloud[other].strength();
    return j < other && norm(a + b) > rounding * (norm(a) + norm(b)) ? Fate{1, 2} : Fate{0, 0};
  }

  HOST_DEVICE void write(const CloudView<Real, Space>& cloud, Index j,
                         const CloudRoom<Real, Space>& room, const Fate& first) const {
    const Piece<Real> a = cloud[j];
    const Piece<Real> b = cloud[partners[j]];
    const Vec3<Real> strength = a.strength() + b.strength();
    const Real length = (norm(a.along()) + norm(b.along())) / 2;
    const Vec3<Real> middle = Real(0.5) * (a.middle() + b.middle());
    const Vec3<Real> half = length / (2 * norm(strength)) * strength;
    const Edge edge{room.put_vertex(first.vertices, middle - half),
                    room.put_vertex(first.vertices + 1, middle + half)};
    room.put_segment(first.segments, edge, norm(strength) / length);
  }
};

/// Deletes segments for one reason.
template <class Real, class Space>
struct Delete {
  enum class Reason : unsigned char { zero_length, weak, outside };

  Reason reason = Reason::zero_length;
  Real min_circulation = 0;
  Region keep{};
  /// Those before it stay.
  Index first_segment = 0;

  HOST_DEVICE bool applies(const Piece<Real>& piece) const {
    if (reason == Reason::zero_length) return piece.start == piece.end;
    if (reason == Reason::weak) return std::fabs(piece.circulation) < min_circulation;
    return !keep.contains(vec_cast<double>(piece.middle()));
  }

  HOST_DEVICE Fate fate(const CloudView<Real, Space>& cloud, Index j) const {
    return j >= first_segment && applies(cloud[j]) ? Fate{0, 0} : Fate{};
  }

  HOST_DEVICE void write(const CloudView<Real, Space>& /*cloud*/, Index /*j*/,
                         const CloudRoom<Real, Space>& /*room*/, const Fate& /*first*/) const {}
};

}  // namespace lissom::vortex
