#pragma once

#include "math/select.hpp"

namespace lissom::rod_contact {

/// Where two edges come closest.
template <class T>
struct Closest {
  /// From 0 at the start of each edge to 1 at its end.
  T on_first;
  T on_second;
  /// From the point on the first edge to that on the second [m].
  Vec3<T> separation;
};

/// For the edges from a0 to a1 and from b0 to b1, whose radii add up to `thickness`.
///
/// The closest points of nearly parallel edges leap from end to end. Below an angle of 0.1 times
/// the thickness over the shorter length, and at most 0.1, they are therefore drawn towards the
/// middle of the part that the edges share. That bounds their derivatives, and makes the distance
/// of touching edges too long by less than a thousandth of the thickness.
template <class T>
HOST_DEVICE inline Closest<T> closest_points(const Vec3<T>& a0, const Vec3<T>& a1,
                                             const Vec3<T>& b0, const Vec3<T>& b1,
                                             const T& thickness) {
  const auto within = [](const T& share) { return clamped(share, T(0), T(1)); };
  Vec3<T> a = a1 - a0;
  Vec3<T> b = b1 - b0;
  Vec3<T> offset = b0 - a0;
  T aa = dot(a, a);
  T bb = dot(b, b);
  T ab = dot(a, b);
  T inverse_aa = T(1) / aa;
  T offset_a = dot(offset, a);
  T middle = T(0.5) * (within(offset_a * inverse_aa) + within((offset_a + ab) * inverse_aa));

  // Cross products keep their digits at small angles, which aa bb - ab^2 does not.
  Vec3<T> across = cross(a, b);
  T determinant = dot(across, across);
  T least = T(0.01) * min_of(aa * bb, thickness * thickness * max_of(aa, bb));
  T guess =
      middle + (dot(cross(offset, b), across) - determinant * middle) / max_of(determinant, least);

  T on_second = within(fms(within(guess), ab, dot(offset, b)) / bb);
  T on_first = within(fma(on_second, ab, offset_a) * inverse_aa);
  return {on_first, on_second, fma(-on_first, a, fma(on_second, b, offset))};
}

/// The unit vector along a separation. Centre lines that meet, to a thousandth of the thickness,
/// have none to speak of, and get one across both edges `a` and `b`.
template <class T>
HOST_DEVICE inline Vec3<T> normal_of(const Vec3<T>& separation, const Vec3<T>& a, const Vec3<T>& b,
                                     const T& thickness) {
  // The odd vector picks a side for parallel edges.
  Vec3<T> across = cross(a, fma(thickness, Vec3<T>{T(3.1e-4), T(5.3e-4), T(7.9e-4)}, b));
  Vec3<T> way =
      if_less(dot(separation, separation), T(1e-6) * thickness * thickness, across, separation);
  return (T(1) / sqrt(max_of(dot(way, way), T(1e-36)))) * way;
}

}  // namespace lissom::rod_contact
