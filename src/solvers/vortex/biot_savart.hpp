#pragma once

// The velocity that straight segments induce, for scalars, packs and the GPU. docs/vortex.md has
// the equations.

#include <numbers>

#include "exec/span.hpp"
#include "math/vec3.hpp"
#include "solvers/vortex/mesh.hpp"

namespace lissom::vortex {

/// A segment with all that does not depend on the target worked out. Aligned for wide GPU loads.
/// With start == end it is a vortex particle, whose vector strength is 2 pi `strength`.
template <class Real>
struct alignas(2 * sizeof(Real)) Source {
  Vec3<Real> start;
  Vec3<Real> end;
  /// circulation * (end - start) / (2 pi)
  Vec3<Real> strength;
  Real length2 = 0;
};

template <class Real>
HOST_DEVICE Source<Real> make_source(const Vec3<Real>& start, const Vec3<Real>& end,
                                     Real circulation) {
  const Vec3<Real> along = end - start;
  return {start, end, circulation * Real(std::numbers::inv_pi / 2) * along, dot(along, along)};
}

/// An end of a segment as the target sees it.
template <class T>
struct End {
  Vec3<T> offset;
  /// With the core, in the kernel's own way. Never less than the core radius.
  T distance;
};

/// The exact integral of the Biot-Savart law with |r|^2 replaced by |r|^2 + core^2.
struct RosenheadMoore {
  template <class T, class Real>
  HOST_DEVICE static End<T> see(const Vec3<Real>& point, const Vec3<T>& target, Real core) {
    const Vec3<T> offset = vec_cast<T>(point) - target;
    return {offset, sqrt(dot_plus(offset, offset, T(core * core)))};
  }

  template <class T, class Real>
  HOST_DEVICE static Vec3<T> add(const Vec3<T>& sum, const Source<Real>& source, const End<T>& a,
                                 const End<T>& b, Real /*core*/) {
    const T both = a.distance + b.distance;
    const T weight = both / (a.distance * b.distance * fms(both, both, T(source.length2)));
    return fma(weight, cross(a.offset, vec_cast<T>(source.strength)), sum);
  }
};

/// Equation 5.6 of Zhang's thesis. Its effective core depends on the segment's length.
struct Thesis {
  template <class T, class Real>
  HOST_DEVICE static End<T> see(const Vec3<Real>& point, const Vec3<T>& target, Real core) {
    const Vec3<T> offset = vec_cast<T>(point) - target;
    return {offset, norm(offset) + T(core)};
  }

  template <class T, class Real>
  HOST_DEVICE static Vec3<T> add(const Vec3<T>& sum, const Source<Real>& source, const End<T>& a,
                                 const End<T>& b, Real core) {
    const Vec3<T> strength = vec_cast<T>(source.strength);
    // Equal to a x b, which would cancel far from the segment.
    const Vec3<T> normal = cross(a.offset, vec_cast<T>(source.end - source.start));
    const T along = dot(b.offset, strength) / b.distance - dot(a.offset, strength) / a.distance;
    return fma(T(Real(0.5)) * along / dot_plus(normal, normal, T(core * core)), normal, sum);
  }
};

/// The velocity that one tile induces, summed from zero in order. At a joint the last end serves
/// as the next start, which saves a square root and changes no bit.
template <class Formula, class T, class Real, class Space>
HOST_DEVICE Vec3<T> tile_velocity(Span<const Source<Real>, Space> tile, Joints joints,
                                  const Vec3<T>& target, Real core) {
  Vec3<T> sum;
  End<T> end{};
  const int count = static_cast<int>(tile.size());
  for (int j = 0; j < count; ++j, joints >>= 1) {
    const Source<Real>& source = tile[j];
    const End<T> start = (joints & 1) != 0 ? end : Formula::see(source.start, target, core);
    end = Formula::see(source.end, target, core);
    sum = Formula::add(sum, source, start, end, core);
  }
  return sum;
}

}  // namespace lissom::vortex
