#pragma once

// The fields of geometry/distance.hpp without branches, for packs and for derivatives.

#include "solvers/rigid/records.hpp"

namespace lissom::rigid {

using geometry::Distance;

/// A square that is safe to take the root of, and to divide by.
template <class T>
HOST_DEVICE inline T above_zero(const T& square) {
  return max_of(T(1e-24), square);
}

/// From a point to the centre of a solid, along the axes of its body.
template <class T>
HOST_DEVICE inline Vec3<T> offset_in(const BodyRecord<T>& body, const Solid<T>& solid,
                                     const Vec3<T>& point) {
  return body.axes.undo(point - body.position) - solid.center;
}

/// How far a point lies beyond each pair of a box's faces.
template <class T>
HOST_DEVICE inline Vec3<T> beyond(const Vec3<T>& offset, const Vec3<T>& half) {
  return {magnitude(offset.x) - half.x, magnitude(offset.y) - half.y, magnitude(offset.z) - half.z};
}

template <class T>
HOST_DEVICE inline Vec3<T> positive_part(const Vec3<T>& a) {
  return {max_of(T(0), a.x), max_of(T(0), a.y), max_of(T(0), a.z)};
}

/// From a point of the world, with the normal along the world's axes.
template <class T>
HOST_DEVICE inline Distance<T> to_primitive(const BodyRecord<T>& body, const Solid<T>& solid,
                                            const Vec3<T>& point) {
  const T zero(0);
  const T one(1);
  Vec3<T> offset = offset_in(body, solid, point);
  T axial = dot(solid.axis, offset);
  Vec3<T> radial = fma(-axial, solid.axis, offset);
  T radius = sqrt(above_zero(dot(radial, radial)));
  Vec3<T> place = if_less(zero, solid.revolves, Vec3<T>{radius - solid.ring, zero, axial}, offset);

  Vec3<T> past = beyond(place, solid.half);

  // Where a cone's side is nearer than its base, the rectangle is turned to have that as a face.
  T from_middle = fma(T(-0.5), solid.half.x, radius);
  T across = fma(solid.side_cosine, from_middle, solid.side_sine * axial);
  T along = fms(solid.side_cosine, axial, solid.side_sine * from_middle);
  T is_side = if_less(-axial - solid.half.z, min_of(across, zero), solid.half_side, zero);
  T past_end = if_less(zero, across, magnitude(along) - solid.half_side, past.y);
  past = if_less(zero, is_side, Vec3<T>{across, past.y, past_end}, past);
  place.z = if_less(zero, is_side, along, place.z);

  Vec3<T> out = positive_part(past);
  T square = dot(out, out);
  T length = sqrt(above_zero(square));
  T most = max_of(past.x, past.y);
  Vec3<T> face =
      if_less(most, past.z, Vec3<T>{zero, zero, one},
              if_less(past.x, past.y, Vec3<T>{zero, one, zero}, Vec3<T>{one, zero, zero}));
  T value = if_less(T(1e-24), square, length, max_of(most, past.z)) - solid.rounding;
  Vec3<T> away = if_less(T(1e-24), square, (one / length) * out, face);
  away = {if_less(place.x, zero, -away.x, away.x), if_less(place.y, zero, -away.y, away.y),
          if_less(place.z, zero, -away.z, away.z)};
  away = if_less(zero, is_side,
                 Vec3<T>{fms(solid.side_cosine, away.x, solid.side_sine * away.z), zero,
                         fma(solid.side_sine, away.x, solid.side_cosine * away.z)},
                 away);

  Vec3<T> normal =
      if_less(zero, solid.revolves, fma(away.x / radius, radial, away.z * solid.axis), away);
  return {if_less(zero, solid.is_flat, axial, value),
          body.axes.apply(if_less(zero, solid.is_flat, solid.axis, normal))};
}

/// Where a mesh's samples begin, and how many there are along each axis. A primitive has none.
struct GridRow {
  int first;
  int x;
  int y;
  int z;
};

/// The samples at the corners of the cell that holds a point, by z and then by y and x.
template <class T>
struct Cell {
  static constexpr bool is_constant = true;

  Vec3<T> corner;
  T samples[2][2][2];  // NOLINT(modernize-avoid-c-arrays): also compiled for the card
};

template <class T>
HOST_DEVICE inline Vec3<T> in_cells(const BodyRecord<T>& body, const Solid<T>& solid,
                                    const Vec3<T>& point) {
  return solid.inverse_spacing * (offset_in(body, solid, point) + solid.half);
}

/// A forward and a reverse pass both look it up, so it needs no tape.
template <class T>
HOST_DEVICE inline Cell<T> cell_at(const BodyRecord<T>& body, const Solid<T>& solid,
                                   const Vec3<T>& point, const GridRow& grid,
                                   const float* samples) {
  using Real = typename Lanes<T>::Real;
  Vec3<T> place = in_cells(body, solid, point);
  Cell<T> cell{};
  for (int lane = 0; lane < Lanes<T>::width; ++lane) {
    const auto locate = [&](const T& cells, int count, T& corner) {
      const auto index =
          static_cast<int>(min_of(max_of(Real(0), Lanes<T>::get(cells, lane)), Real(count - 2)));
      Lanes<T>::set(corner, lane, Real(index));
      return index;
    };
    const int x = locate(place.x, grid.x, cell.corner.x);
    const int y = locate(place.y, grid.y, cell.corner.y);
    const int z = locate(place.z, grid.z, cell.corner.z);
    for (int k = 0; k < 8; ++k) {
      const int index = ((z + k / 4) * grid.y + y + k / 2 % 2) * grid.x + x + k % 2;
      Lanes<T>::set(cell.samples[k / 4][k / 2 % 2][k % 2], lane, Real(samples[grid.first + index]));
    }
  }
  return cell;
}

/// What a mesh gives as the distance beyond its grid [m].
inline constexpr double far_away = 1e6;

template <class T>
HOST_DEVICE inline Distance<T> to_mesh(const BodyRecord<T>& body, const Solid<T>& solid,
                                       const Cell<T>& cell, const Vec3<T>& point) {
  Vec3<T> place = in_cells(body, solid, point) - cell.corner;
  Vec3<T> share{clamped(place.x, T(0), T(1)), clamped(place.y, T(0), T(1)),
                clamped(place.z, T(0), T(1))};
  // The slopes along x and y in one layer of samples, and as z the value there.
  const auto in_layer = [&](const auto& layer) {
    T first = layer[0][1] - layer[0][0];
    T second = layer[1][1] - layer[1][0];
    T low = fma(share.x, first, layer[0][0]);
    T rise = fma(share.x, second, layer[1][0]) - low;
    return Vec3<T>{fma(share.y, second - first, first), rise, fma(share.y, rise, low)};
  };
  Vec3<T> low = in_layer(cell.samples[0]);
  Vec3<T> rise = in_layer(cell.samples[1]) - low;
  Vec3<T> blend = fma(share.z, rise, low);
  Vec3<T> slope{blend.x, blend.y, rise.z};
  Vec3<T> outside = place - share;
  return {if_less(T(0), dot(outside, outside), T(far_away), solid.spacing * blend.z),
          body.axes.apply((T(1) / sqrt(above_zero(dot(slope, slope)))) * slope)};
}

}  // namespace lissom::rigid
