#include "geometry/distance.hpp"

#include <cmath>

#include "base/error.hpp"
#include "geometry/mesh_sampling.hpp"

namespace lissom::geometry {
namespace {

using Point = Vec3<double>;
using Field = DistanceField<double>;

Bounds around(const Point& center, const Point& half) { return {center - half, center + half}; }

/// How far a circle of unit radius about `axis` reaches along x, y and z.
Point circle_reach(const Point& axis) {
  return {std::hypot(axis.y, axis.z), std::hypot(axis.z, axis.x), std::hypot(axis.x, axis.y)};
}

Bounds box_round(const Sphere& sphere) {
  return around(sphere.center, sphere.radius * Point{1, 1, 1});
}

Bounds box_round(const Box& box) { return around(box.center, 0.5 * box.size); }

Bounds box_round(const Cylinder& cylinder) {
  const auto& [center, axis, radius, height] = cylinder;
  const Point along{std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)};
  return around(center, radius * circle_reach(axis) + height / 2 * along);
}

Bounds box_round(const Cone& cone) {
  const auto& [center, axis, radius, height] = cone;
  Bounds bounds = around(center - height / 2 * axis, radius * circle_reach(axis));
  bounds.include(center + height / 2 * axis);
  return bounds;
}

Bounds box_round(const Torus& torus) {
  return around(torus.center,
                torus.radius * circle_reach(torus.axis) + torus.tube_radius * Point{1, 1, 1});
}

Bounds box_round(const TriangleMesh& mesh) { return bounds_of(mesh.vertices); }

Rotation<double> frame_about(const Point& axis) {
  const Point x =
      unit_or_zero(cross(std::abs(axis.y) < 0.7 ? Point{0, 1, 0} : Point{1, 0, 0}, axis));
  return {x, cross(axis, x), axis};
}

Field primitive_field(const Shape& shape, bool planar) {
  Field field;
  if (const auto* const sphere = std::get_if<Sphere>(&shape)) {
    field.form = Field::Form::sphere;
    field.origin = sphere->center;
    field.radius = sphere->radius;
  } else if (const auto* const box = std::get_if<Box>(&shape)) {
    field.form = Field::Form::box;
    field.origin = box->center;
    field.half = 0.5 * box->size;
  } else if (const auto* const cylinder = std::get_if<Cylinder>(&shape)) {
    expect(!planar, "a cylinder is 3D");
    field.form = Field::Form::cylinder;
    field.origin = cylinder->center;
    field.frame = frame_about(cylinder->axis);
    field.radius = cylinder->radius;
    field.half.z = cylinder->height / 2;
  } else if (const auto* const cone = std::get_if<Cone>(&shape)) {
    expect(!planar, "a cone is 3D");
    field.form = Field::Form::cone;
    field.origin = cone->center;
    field.frame = frame_about(cone->axis);
    field.radius = cone->radius;
    field.half.z = cone->height / 2;
  } else {
    expect(!planar, "a torus is 3D");
    const auto& torus = std::get<Torus>(shape);
    field.form = Field::Form::torus;
    field.origin = torus.center;
    field.frame = frame_about(torus.axis);
    field.radius = torus.radius;
    field.tube_radius = torus.tube_radius;
  }
  field.planar = planar;
  return field;
}

/// Enough along each axis to pass the band by a cell on both sides.
Point sample_counts(const Bounds& bounds, bool planar, double cell, double band) {
  const auto count = [&](double length) { return std::ceil((length + 2 * band) / cell) + 3; };
  const Point size = bounds.high - bounds.low;
  return {count(size.x), count(size.y), planar ? 1 : count(size.z)};
}

Field grid_round(const Bounds& bounds, bool planar, double cell, double band) {
  const Point counts = sample_counts(bounds, planar, cell, band);
  expect(cell > 0 && band >= 0 && counts.x * counts.y * counts.z < 0x1p53,
         "the samples of a distance field can be counted");
  Field field;
  field.form = Field::Form::grid;
  field.planar = planar;
  field.origin = bounds.center() - cell / 2 * (counts - Point{1, 1, 1});
  field.spacing = cell;
  field.counts = vec_cast<Index>(counts);
  return field;
}

}  // namespace

SolidField distance_field(const Shape& shape, int dimensions, double cell, double band) {
  const bool planar = dimensions == 2;
  SolidField solid;
  solid.bounds = bounds_of(shape);
  if (const auto* const mesh = std::get_if<TriangleMesh>(&shape)) {
    solid.field = grid_round(solid.bounds, planar, cell, band);
    // A cell that touches the band has its corners within a diagonal of it.
    solid.samples = sample_distances(*mesh, solid.field, band + std::sqrt(dimensions) * cell);
  } else {
    solid.field = primitive_field(shape, planar);
  }
  if (planar) solid.field.origin.z = solid.bounds.low.z = solid.bounds.high.z = 0;
  return solid;
}

double field_samples(const Shape& shape, int dimensions, double cell, double band) {
  if (!std::holds_alternative<TriangleMesh>(shape)) return 0;
  const Point counts = sample_counts(bounds_of(shape), dimensions == 2, cell, band);
  return counts.x * counts.y * counts.z;
}

Bounds bounds_of(const Shape& shape) {
  return std::visit([](const auto& solid) { return box_round(solid); }, shape);
}

}  // namespace lissom::geometry
