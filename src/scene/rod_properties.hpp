#pragma once

// What a rod is made of, along its length.

#include <optional>
#include <vector>

#include "config/key.hpp"
#include "config/value.hpp"
#include "geometry/profile.hpp"
#include "scene/drawn_curves.hpp"
#include "solvers/rod/model.hpp"

namespace lissom::scene {

/// The keys of one item of `rods`, by their names and in their units. Its curves share them.
struct RodProperties {
  using Profile = geometry::Profile;
  enum class RestShape : unsigned char { as_drawn, curvature, curve };

  /// Both are the radius of a round section. Neither is given if the curve's file has the radii.
  Profile semi_axis_1, semi_axis_2;
  std::optional<Vec3<double>> director;
  Profile youngs_modulus, poisson_ratio, shear_modulus, density;
  Profile friction, kinetic_friction, damping, twist_damping, yield_curvature, creep_rate;
  Profile stretch_stiffness, bending_stiffness, bending_stiffness_2, twist_stiffness;
  Profile mass_per_length, twist_inertia;
  bool inextensible = false;

  /// A straight rod has a `curvature` with none of these given.
  RestShape rest_shape = RestShape::as_drawn;
  Profile curvature_1, curvature_2, natural_twist;
  std::optional<double> rest_length;
  /// From end to end at the start [rad].
  double twist = 0;

  /// The shares at which a profile has a step.
  std::vector<double> steps;
};

/// The members of an item of `rods` that these come from.
config::Keys rod_property_keys();

RodProperties read_rod_properties(const config::Value& item);

struct SemiAxes {
  /// Along the director, and across it [m].
  double first = 0;
  double second = 0;
};

SemiAxes semi_axes_at(const RodProperties& rod, const DrawnCurve& curve, double share);
rod::Section section_at(const RodProperties& rod, const SemiAxes& axes, double share);

}  // namespace lissom::scene
