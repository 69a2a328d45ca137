#pragma once

// Signed distances to solids. In 2D, points and normals have z = 0.

#include <vector>

#include "base/index.hpp"
#include "geometry/motion.hpp"
#include "geometry/shape.hpp"

namespace lissom::geometry {

template <class Real>
struct Distance {
  /// [m], negative inside.
  Real value;
  /// A unit vector outwards. Where several are as good, as at a centre, it is one of them.
  Vec3<Real> normal;
};

/// A primitive, or the layout of a grid of samples. Host and device give the same bits.
template <class Real>
struct DistanceField {
  enum class Form : unsigned char { sphere, box, cylinder, cone, torus, grid };

  Form form = Form::sphere;
  bool planar = false;
  /// The centre of a primitive, or the first sample of a grid [m].
  Vec3<Real> origin;
  /// Turns z to the axis of a cylinder, a cone or a torus.
  Rotation<Real> frame;
  /// Half of a box's edges. Its z is also half the height of a cylinder or a cone [m].
  Vec3<Real> half;
  /// [m]
  Real radius = 0;
  Real tube_radius = 0;
  Real spacing = 0;
  /// Samples along each axis, with x running fastest. At least 2, but 1 along z if planar.
  Vec3<Index> counts;

  /// Primitives ignore `samples`. Outside a grid the value is positive, and too large if anything.
  HOST_DEVICE Distance<Real> at(const Vec3<Real>& point, const float* samples) const {
    const Vec3<Real> offset = point - origin;
    if (form == Form::grid) return to_grid(offset, samples);
    if (form == Form::sphere) return to_ball(offset, radius);
    if (form == Form::box) return to_box(offset, half, planar);

    // A cylinder is a rectangle turned about its axis, a cone a triangle, and a torus a disc.
    const Vec3<Real> local = frame.undo(offset);
    const Distance<Real> out = to_ball({local.x, local.y, 0}, 0);
    Distance<Real> cut = form == Form::torus
                             ? to_ball({out.value - radius, local.z, 0}, tube_radius)
                             : to_box({out.value, local.z, 0}, {radius, half.z, 0}, true);
    if (form == Form::cone && local.z > -half.z) {
      const Distance<Real> side = to_side({out.value - radius / 2, local.z, 0});
      if (side.value > -half.z - local.z) cut = side;
    }
    return {cut.value,
            frame.apply({cut.normal.x * out.normal.x, cut.normal.x * out.normal.y, cut.normal.y})};
  }

 private:
  /// Where a coordinate lies in a row of samples.
  struct Place {
    Index cell;
    /// From 0 to 1 across the cell.
    Real share;
    /// Signed, in cells; zero within the row.
    Real beyond;
  };

  /// The square of a shorter length loses digits in a float.
  HOST_DEVICE static constexpr Real tiny() { return Real(1e-18); }

  HOST_DEVICE static Distance<Real> to_ball(const Vec3<Real>& offset, Real size) {
    const Real length = norm(offset);
    return {length - size, length > tiny() ? offset / length : Vec3<Real>{1, 0, 0}};
  }

  HOST_DEVICE static Distance<Real> to_box(const Vec3<Real>& offset, const Vec3<Real>& corner,
                                           bool flat) {
    const Vec3<Real> side{Real(offset.x < 0 ? -1 : 1), Real(offset.y < 0 ? -1 : 1),
                          Real(offset.z < 0 ? -1 : 1)};
    const Real x = fms(side.x, offset.x, corner.x);
    const Real y = fms(side.y, offset.y, corner.y);
    const Real z = flat ? 0 : fms(side.z, offset.z, corner.z);
    const Distance<Real> outside =
        to_ball({x > 0 ? side.x * x : 0, y > 0 ? side.y * y : 0, z > 0 ? side.z * z : 0}, 0);
    if (outside.value > tiny()) return outside;
    if (!flat && z > x && z > y) return {z, {0, 0, side.z}};
    if (y > x) return {y, {0, side.y, 0}};
    return {x, {side.x, 0, 0}};
  }

  /// From the middle of a cone's side, in a plane through its axis.
  HOST_DEVICE Distance<Real> to_side(const Vec3<Real>& offset) const {
    const Vec3<Real> to_apex{-radius / 2, half.z, 0};
    const Vec3<Real> normal = Vec3<Real>{to_apex.y, -to_apex.x, 0} / norm(to_apex);
    const Real across = dot(offset, normal);
    const Real along = dot(offset, to_apex) / dot(to_apex, to_apex);
    if (across <= 0 || along * along <= 1) return {across, normal};
    return to_ball(along > 0 ? offset - to_apex : offset + to_apex, 0);
  }

  /// Even a NaN gets a cell of the row.
  HOST_DEVICE static Place locate(Real cells, Index count) {
    if (!(cells > 0)) return {0, 0, cells};
    const auto last = static_cast<Real>(count - 1);
    if (cells >= last) return {count - 2, 1, cells - last};
    const auto cell = static_cast<Index>(cells);
    return {cell, cells - static_cast<Real>(cell), 0};
  }

  HOST_DEVICE static Real blend(Real from, Real to, Real share) {
    return fma(share, to - from, from);
  }

  /// The slopes along x and y in one layer of samples, and as z the value there.
  HOST_DEVICE Vec3<Real> in_layer(const float* layer, const Place& x, const Place& y) const {
    const float* const near = layer + y.cell * counts.x + x.cell;
    const float* const far = near + counts.x;
    const Real low = blend(Real(near[0]), Real(near[1]), x.share);
    const Real high = blend(Real(far[0]), Real(far[1]), x.share);
    return {blend(Real(near[1]) - Real(near[0]), Real(far[1]) - Real(far[0]), y.share), high - low,
            blend(low, high, y.share)};
  }

  HOST_DEVICE Distance<Real> to_grid(const Vec3<Real>& offset, const float* samples) const {
    const Place x = locate(offset.x / spacing, counts.x);
    const Place y = locate(offset.y / spacing, counts.y);
    const Place z = planar ? Place{0, 0, 0} : locate(offset.z / spacing, counts.z);
    const Index layer = counts.x * counts.y;
    const Vec3<Real> low = in_layer(samples + z.cell * layer, x, y);
    const Vec3<Real> high = planar ? low : in_layer(samples + (z.cell + 1) * layer, x, y);
    const Real value = blend(low.z, high.z, z.share);

    const Distance<Real> outside = to_ball({x.beyond, y.beyond, z.beyond}, 0);
    if (outside.value > tiny()) return {fma(outside.value, spacing, value), outside.normal};
    const Vec3<Real> slope{blend(low.x, high.x, z.share), blend(low.y, high.y, z.share),
                           high.z - low.z};
    return {value, to_ball(slope, 0).normal};
  }
};

template <class To>
DistanceField<To> field_cast(const DistanceField<double>& field) {
  return {.form = static_cast<typename DistanceField<To>::Form>(field.form),
          .planar = field.planar,
          .origin = vec_cast<To>(field.origin),
          .frame = rotation_cast<To>(field.frame),
          .half = vec_cast<To>(field.half),
          .radius = static_cast<To>(field.radius),
          .tube_radius = static_cast<To>(field.tube_radius),
          .spacing = static_cast<To>(field.spacing),
          .counts = field.counts};
}

struct SolidField {
  DistanceField<double> field;
  /// Empty for a primitive.
  std::vector<float> samples;
  /// Round the solid. In 2D it is flat, at z = 0.
  Bounds bounds;

  Distance<double> at(const Vec3<double>& point) const { return field.at(point, samples.data()); }
};

/// A primitive is exact everywhere. A mesh is sampled every `cell` [m], exactly in all cells within
/// `band` [m] of its surface; further off, the magnitude is at least `band` and grows with depth.
///
/// In 2D a sphere is a disc and a box a rectangle; no other primitive is allowed. A mesh
/// gives its section at the middle of its extent in z, and an InputError if that is empty.
SolidField distance_field(const Shape& shape, int dimensions, double cell, double band);

/// How many samples distance_field would take. Allocates nothing.
double field_samples(const Shape& shape, int dimensions, double cell, double band = 0);

/// The least box round a solid.
Bounds bounds_of(const Shape& shape);

}  // namespace lissom::geometry
