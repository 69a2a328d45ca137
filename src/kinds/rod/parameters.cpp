#include "kinds/rod/parameters.hpp"

#include <algorithm>
#include <array>

#include "scene/rod_properties.hpp"

namespace lissom::kinds::rods {
namespace {

using rod::Section;
using scene::RodProperties;

constexpr std::array section_members{
    &Section::stretch,  &Section::bend_1,           &Section::bend_2,  &Section::twist,
    &Section::mass,     &Section::inertia,          &Section::damping, &Section::twist_damping,
    &Section::friction, &Section::kinetic_friction, &Section::yield,   &Section::creep};
static_assert(sizeof(Section) == section_members.size() * sizeof(double));

struct Property {
  const char* map;
  const char* name;
  geometry::Profile RodProperties::* profile;
};

constexpr std::array<Property, 16> properties{{
    {"material", "youngs_modulus", &RodProperties::youngs_modulus},
    {"material", "poisson_ratio", &RodProperties::poisson_ratio},
    {"material", "shear_modulus", &RodProperties::shear_modulus},
    {"material", "density", &RodProperties::density},
    {"material", "friction", &RodProperties::friction},
    {"material", "kinetic_friction", &RodProperties::kinetic_friction},
    {"material", "damping", &RodProperties::damping},
    {"material", "twist_damping", &RodProperties::twist_damping},
    {"material", "yield_curvature", &RodProperties::yield_curvature},
    {"material", "creep_rate", &RodProperties::creep_rate},
    {"section", "stretch_stiffness", &RodProperties::stretch_stiffness},
    {"section", "bending_stiffness", &RodProperties::bending_stiffness},
    {"section", "bending_stiffness_2", &RodProperties::bending_stiffness_2},
    {"section", "twist_stiffness", &RodProperties::twist_stiffness},
    {"section", "mass_per_length", &RodProperties::mass_per_length},
    {"section", "twist_inertia", &RodProperties::twist_inertia},
}};

/// A section is linear in each of these numbers, but for Poisson's ratio, in which the inverse of
/// its twist stiffness is. So one large difference gives the exact derivative.
std::vector<Section> slopes_of(std::span<const scene::DrawnRod> curves, const Property& property,
                               std::size_t knot, std::span<const Section> sections) {
  const bool is_inverse = property.profile == &RodProperties::poisson_ratio;
  const auto changed = std::make_shared<RodProperties>(*curves.front().properties);
  double& value = (*changed.*property.profile).knots[knot].value;
  const double change = is_inverse || value == 0 ? 1 : value;
  value += change;
  // It may not pass the friction at rest.
  const bool is_kinetic = property.profile == &RodProperties::kinetic_friction;
  if (is_kinetic) changed->friction = changed->kinetic_friction;
  std::vector<Section> slopes;
  for (scene::DrawnRod curve : curves) {
    curve.properties = changed;
    for (const Section& after : scene::discretize(curve).sections) {
      const Section& before = sections[slopes.size()];
      Section& slope = slopes.emplace_back();
      for (const auto member : section_members) {
        slope.*member = (after.*member - before.*member) / change;
      }
      if (is_kinetic) slope.friction = 0;
      if (is_inverse && after.twist > 0) slope.twist *= before.twist / after.twist;
    }
  }
  return slopes;
}

double chain(std::span<const Section> slopes, std::span<const Section> by_sections) {
  double sum = 0;
  for (std::size_t e = 0; e < slopes.size(); ++e) {
    for (const auto member : section_members) {
      const double slope = slopes[e].*member;
      if (slope != 0) sum += slope * by_sections[e].*member;
    }
  }
  return sum;
}

/// Whether the slopes leave alone every zero at which the steps skip a term or take a root.
bool avoids_zeros(std::span<const Section> slopes, std::span<const Section> sections,
                  bool any_creep) {
  for (std::size_t e = 0; e < slopes.size(); ++e) {
    if (slopes[e].creep != 0 && !any_creep) return false;
    for (const auto member : {&Section::friction, &Section::kinetic_friction, &Section::bend_1,
                              &Section::bend_2, &Section::twist}) {
      if (slopes[e].*member != 0 && sections[e].*member == 0) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Parameter> rod_parameters(std::span<const scene::DrawnRod> drawn,
                                      const rod::Model& model) {
  std::vector<Parameter> parameters;
  const bool any_creep =
      std::ranges::any_of(model.sections, [](const Section& each) { return each.creep > 0; });
  for (std::size_t first = 0; first < drawn.size();) {
    const config::Value& item = drawn[first].key;
    const auto same =
        std::ranges::equal_range(drawn, drawn[first].item, {}, &scene::DrawnRod::item);
    const int first_edge = model.rods[first].first_edge;
    const auto sections = std::span(model.sections).subspan(first_edge);
    for (const Property& property : properties) {
      if (!item.has(property.map) || !item[property.map].has(property.name)) continue;
      const config::Value key = item[property.map][property.name];
      const std::vector<config::Value> numbers =
          key.node().is_list() ? key.items() : std::vector{key};
      for (std::size_t knot = 0; knot < numbers.size(); ++knot) {
        const config::Value& number = numbers[knot];
        std::vector<Section> of_number = slopes_of(same, property, knot, sections);
        const bool has_slope = avoids_zeros(of_number, sections, any_creep);
        auto derivative = [first_edge,
                           slopes = std::move(of_number)](const coupled::Materials& by) {
          return chain(slopes, std::span(by.sections).subspan(first_edge));
        };
        parameters.push_back(
            {.path = (number.node().is_list() ? number.items().back() : number).path(),
             .derivative = std::move(derivative),
             .has_slope = has_slope});
      }
    }
    first += same.size();
  }
  return parameters;
}

}  // namespace lissom::kinds::rods
