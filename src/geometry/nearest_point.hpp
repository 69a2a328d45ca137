#pragma once

#include "math/vec3.hpp"

namespace lissom::geometry {

template <class Real>
struct OnTriangle {
  Vec3<Real> point;
  /// 0 to 2: that corner. 3 to 5: the side that starts at corner 0 to 2. 6: the interior.
  int place = 0;
};

inline constexpr int triangle_places = 7;

/// The point of a side that is nearest to `target`. The side may have no length.
template <class Real>
HOST_DEVICE OnTriangle<Real> nearest_on_side(const Vec3<Real>& target, const Vec3<Real>& from,
                                             const Vec3<Real>& to, int side) {
  const Vec3<Real> along = to - from;
  const Real reach = dot(target - from, along);
  if (reach <= 0) return {from, side};
  if (reach >= dot(along, along)) return {to, (side + 1) % 3};
  return {fma(reach / dot(along, along), along, from), 3 + side};
}

/// The point of a triangle that is nearest to `target`. The triangle may have no area.
template <class Real>
HOST_DEVICE OnTriangle<Real> nearest_on_triangle(const Vec3<Real>& target, const Vec3<Real>& a,
                                                 const Vec3<Real>& b, const Vec3<Real>& c) {
  // A unit normal keeps the products below within the range of a float, whatever the scale.
  const Vec3<Real> across = cross(b - a, c - a);
  const Real size = norm(across);
  const Vec3<Real> normal = size > 0 ? across / size : across;
  if (dot(cross(b - a, target - a), normal) > 0 && dot(cross(c - b, target - b), normal) > 0 &&
      dot(cross(a - c, target - c), normal) > 0) {
    return {fma(dot(a - target, normal), normal, target), 6};
  }
  const auto nearer = [&](const OnTriangle<Real>& p, const OnTriangle<Real>& q) {
    return dot(q.point - target, q.point - target) < dot(p.point - target, p.point - target) ? q
                                                                                             : p;
  };
  return nearer(nearer(nearest_on_side(target, a, b, 0), nearest_on_side(target, b, c, 1)),
                nearest_on_side(target, c, a, 2));
}

}  // namespace lissom::geometry
