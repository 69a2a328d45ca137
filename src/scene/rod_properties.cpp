#include "scene/rod_properties.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "config/profile.hpp"
#include "scene/vectors.hpp"

namespace lissom::scene {
namespace {

using config::Key;
using config::Value;
using geometry::Profile;
using RestShape = RodProperties::RestShape;

Key positive(std::string name, std::string unit, std::string about) {
  return or_profile(config::real(std::move(name), std::move(unit), std::move(about)).above(0));
}

Key non_negative(std::string name, std::string unit, std::string about) {
  return or_profile(config::real(std::move(name), std::move(unit), std::move(about)).at_least(0));
}

Key material_key() {
  using namespace config;
  return map(
      "material", "What it is made of. Only what `section` does not replace is needed.",
      {positive("youngs_modulus", "Pa", "For stretching and bending.").optional(),
       or_profile(real("poisson_ratio", "1", "Gives the shear modulus.").above(-1).at_most(0.5))
           .or_default("0.3")
           .alternative(),
       non_negative("shear_modulus", "Pa", "For twisting.").optional().alternative(),
       positive("density", "kg/m^3", "Of the material.").optional(),
       non_negative("friction", "1", "Coulomb's coefficient, at rest.").or_default("0"),
       non_negative("kinetic_friction", "1", "When sliding. Otherwise friction.").optional(),
       non_negative("damping", "1/s", "The rate at which velocity decays.").or_default("0"),
       non_negative("twist_damping", "1/s", "The rate at which spin about the tangent decays.")
           .or_default("0"),
       non_negative("yield_curvature", "1/m", "Elastic curvature above this becomes permanent.")
           .optional(),
       non_negative("creep_rate", "1/s", "How fast it does. Goes with yield_curvature.")
           .optional()});
}

Key section_key() {
  return config::map(
             "section", "Replaces what the material and the section's shape would give.",
             {non_negative("stretch_stiffness", "N", "EA. Zero needs inextensible.").optional(),
              non_negative("bending_stiffness", "N m^2", "EI. Zero makes a chain.").optional(),
              non_negative(
                  "bending_stiffness_2", "N m^2",
                  "EI about tangent x director, if it differs from that about the director.")
                  .optional(),
              non_negative("twist_stiffness", "N m^2", "GJ.").optional(),
              positive("mass_per_length", "kg/m", "At rest.").optional(),
              positive("twist_inertia", "kg m", "About the tangent, per length.").optional()})
      .optional();
}

Key rest_shape_key() {
  using namespace config;
  const auto rate = [](const char* name, const char* unit, const char* about) {
    return or_profile(real(name, unit, about)).optional();
  };
  return map("rest_shape", "The shape in which it stores no energy.",
             {drawn_curve_key().optional(),
              rate("curvature_1", "1/m", "Instead of a curve: its turning about the director."),
              rate("curvature_2", "1/m", "Its turning about tangent x director."),
              rate("twist", "rad/m", "Its turning about the tangent.")})
      .or_word("as_drawn")
      .or_word("straight")
      .or_default("as_drawn");
}

Profile read_profile(const Value& key, std::vector<double>& steps) {
  if (!key.node().is_list()) return {{{0, key.real()}}};
  Profile profile;
  const std::vector<Value> items = key.items();
  for (const Value& item : items) {
    if (!item.node().is_list()) {
      const double last = std::max(1.0, static_cast<double>(items.size() - 1));
      profile.knots.push_back({static_cast<double>(profile.knots.size()) / last, item.real()});
      continue;
    }
    const std::vector<Value> pair = item.items();
    const double share = pair[0].real();
    const double before = profile.is_given() ? profile.knots.back().share : -1;
    if (share < before) pair[0].refuse(fmt::format("at least {}, the share before it", before));
    if (share == before) steps.push_back(share);
    profile.knots.push_back({share, pair[1].real()});
  }
  return profile;
}

void read_profiles(const Value& item, RodProperties& rod) {
  using Targets = std::initializer_list<std::pair<const char*, Profile*>>;
  const auto take = [&](const Value& map, Targets targets) {
    for (const auto& [name, profile] : targets) {
      if (map.has(name)) *profile = read_profile(map[name], rod.steps);
    }
  };
  take(item, {{"radius", &rod.semi_axis_1}, {"radius", &rod.semi_axis_2}});
  if (item.has("ellipse")) {
    take(item["ellipse"], {{"semi_axis_1", &rod.semi_axis_1}, {"semi_axis_2", &rod.semi_axis_2}});
  }
  take(item["material"], {{"youngs_modulus", &rod.youngs_modulus},
                          {"poisson_ratio", &rod.poisson_ratio},
                          {"shear_modulus", &rod.shear_modulus},
                          {"density", &rod.density},
                          {"friction", &rod.friction},
                          {"kinetic_friction", &rod.kinetic_friction},
                          {"damping", &rod.damping},
                          {"twist_damping", &rod.twist_damping},
                          {"yield_curvature", &rod.yield_curvature},
                          {"creep_rate", &rod.creep_rate}});
  if (item.has("section")) {
    take(item["section"], {{"stretch_stiffness", &rod.stretch_stiffness},
                           {"bending_stiffness", &rod.bending_stiffness},
                           {"bending_stiffness_2", &rod.bending_stiffness_2},
                           {"twist_stiffness", &rod.twist_stiffness},
                           {"mass_per_length", &rod.mass_per_length},
                           {"twist_inertia", &rod.twist_inertia}});
  }
  take(item["rest_shape"], {{"curvature_1", &rod.curvature_1},
                            {"curvature_2", &rod.curvature_2},
                            {"twist", &rod.natural_twist}});
}

void require_complete(const Value& item, const RodProperties& rod) {
  const auto require = [&](bool is_known, const char* name, const char* instead) {
    if (is_known) return;
    item["material"].fail(fmt::format("missing key {0}.material.{1}; expected it, or {0}.{2}",
                                      item.path(), name, instead));
  };
  if (!rod.youngs_modulus.is_given()) {
    require(rod.bending_stiffness.is_given(), "youngs_modulus", "section.bending_stiffness");
    require(rod.stretch_stiffness.is_given() || rod.inextensible, "youngs_modulus",
            "section.stretch_stiffness, or inextensible");
    require(rod.twist_stiffness.is_given() || rod.shear_modulus.is_given(), "shear_modulus",
            "section.twist_stiffness");
  }
  require(rod.density.is_given() || rod.mass_per_length.is_given(), "density",
          "section.mass_per_length");
  if (rod.yield_curvature.is_given() != rod.creep_rate.is_given()) {
    item["material"].fail(
        fmt::format("{}.material has only one of yield_curvature and creep_rate; expected both or "
                    "neither",
                    item.path()));
  }
  if (!rod.inextensible &&
      std::ranges::count(rod.stretch_stiffness.knots, 0, &Profile::Knot::value) > 0) {
    item["section"]["stretch_stiffness"].refuse("above 0 everywhere, or inextensible: true");
  }
}

void read_rest_shape(const Value& key, RodProperties& rod) {
  if (key.is("as_drawn")) return;
  rod.rest_shape = key.has("curve") ? RestShape::curve : RestShape::curvature;
  if (key.has("curve") && key.items().size() > 1) {
    key.fail(fmt::format("{} has a curve and a curvature or twist; expected only one of them",
                         key.path()));
  }
}

}  // namespace

config::Keys rod_property_keys() {
  using namespace config;
  return {positive("radius", "m", "Of a round section. Otherwise the curve's file gives it.")
              .optional()
              .alternative(),
          map("ellipse", "An elliptical section.",
              {positive("semi_axis_1", "m", "Along the director."),
               positive("semi_axis_2", "m", "Along tangent x director.")})
              .optional()
              .alternative(),
          vector3("director", "1",
                  "The section's first axis at the root. Otherwise z, or x if it starts along z.")
              .optional(),
          material_key(),
          section_key(),
          flag("inextensible", "Whether its edges keep their lengths.").or_default("false"),
          rest_shape_key(),
          real("rest_length", "m", "Its length without tension. Otherwise that of its rest shape.")
              .above(0)
              .optional(),
          real("twist_turns", "1", "Right-handed twist from root to tip, or locked into a loop.")
              .or_default("0")};
}

RodProperties read_rod_properties(const Value& item) {
  RodProperties rod;
  rod.inextensible = item["inextensible"].flag();
  read_profiles(item, rod);
  require_complete(item, rod);
  read_rest_shape(item["rest_shape"], rod);
  if (item.has("director")) rod.director = read_direction(item["director"]);
  if (item.has("rest_length")) rod.rest_length = item["rest_length"].real();
  if (rod.rest_length && rod.inextensible) {
    item["rest_length"].refuse("none, since an inextensible rod keeps the length it is drawn with");
  }
  rod.twist = 2 * std::numbers::pi * item["twist_turns"].real();
  return rod;
}

SemiAxes semi_axes_at(const RodProperties& rod, const DrawnCurve& curve, double share) {
  if (rod.semi_axis_1.is_given()) return {rod.semi_axis_1.at(share), rod.semi_axis_2.at(share)};
  const double radius = curve.radius.at(share);
  return {radius, radius};
}

rod::Section section_at(const RodProperties& rod, const SemiAxes& axes, double share) {
  const auto at = [&](const Profile& profile, double fallback = 0) {
    return profile.at_or(share, fallback);
  };
  const double a2 = axes.first * axes.first;
  const double b2 = axes.second * axes.second;
  const double area = std::numbers::pi * axes.first * axes.second;
  const double young = at(rod.youngs_modulus);
  const double shear = at(rod.shear_modulus, young / (2 * (1 + at(rod.poisson_ratio))));
  const double mass = at(rod.mass_per_length, at(rod.density) * area);
  return {.stretch = at(rod.stretch_stiffness, young * area),
          .bend_1 = at(rod.bending_stiffness, young * area * b2 / 4),
          .bend_2 = at(rod.bending_stiffness_2, at(rod.bending_stiffness, young * area * a2 / 4)),
          // Saint-Venant's constant, which is below the polar moment unless the section is round.
          .twist = at(rod.twist_stiffness, shear * area * a2 * b2 / (a2 + b2)),
          .mass = mass,
          .inertia = at(rod.twist_inertia, mass * (a2 + b2) / 4),
          .damping = at(rod.damping),
          .twist_damping = at(rod.twist_damping),
          .friction = at(rod.friction),
          .kinetic_friction = at(rod.kinetic_friction, at(rod.friction)),
          .yield = at(rod.yield_curvature),
          .creep = at(rod.creep_rate)};
}

}  // namespace lissom::scene
