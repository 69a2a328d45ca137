#include "kinds/strand/design.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::kinds::strands {
namespace {

/// A stretch of an element between the steps of its profiles.
struct Part {
  /// Of the strand's length.
  double middle = 0;
  /// Of the element.
  double share = 0;
};

std::vector<Part> parts_of(double from, double to, const std::vector<double>& steps) {
  std::vector<double> cuts{from, to};
  const double slack = 1e-9 * (to - from);
  for (const double step : steps) {
    if (step > from + slack && step < to - slack) cuts.push_back(step);
  }
  std::ranges::sort(cuts);
  cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
  std::vector<Part> parts;
  for (std::size_t k = 1; k < cuts.size(); ++k) {
    parts.push_back({(cuts[k - 1] + cuts[k]) / 2, (cuts[k] - cuts[k - 1]) / (to - from)});
  }
  return parts;
}

Vector reciprocal(const Vector& v) { return {1 / v.x, 1 / v.y, 1 / v.z}; }

/// The parts bend in series, so it is their compliances that add.
strand::Material material_of(const DrawnStrand& drawn, const std::vector<Part>& parts) {
  const scene::RodProperties& given = *drawn.item->properties;
  strand::Material mean;
  Vector compliance;
  for (const auto& [middle, share] : parts) {
    const scene::SemiAxes axes = semi_axes_at(given, *drawn.curve, middle);
    const rod::Section s = section_at(given, axes, middle);
    compliance += share * reciprocal({s.twist, s.bend_1, s.bend_2});
    mean.mass += share * s.mass;
    mean.inertia += share * s.inertia;
    mean.radius += share * std::sqrt(axes.first * axes.second);
    mean.damping += share * s.damping;
    mean.twist_damping += share * s.twist_damping;
    mean.friction += share * s.friction;
    mean.kinetic_friction += share * s.kinetic_friction;
  }
  mean.stiffness = reciprocal(compliance);
  mean.relaxation_time = drawn.item->relaxation_time;
  return mean;
}

Vector natural_rates(const scene::RodProperties& given, const std::vector<Part>& parts) {
  Vector mean;
  for (const auto& [middle, share] : parts) {
    mean += share * Vector{given.natural_twist.at_or(middle, 0), given.curvature_1.at_or(middle, 0),
                           given.curvature_2.at_or(middle, 0)};
  }
  return mean;
}

}  // namespace

strand::Design design_of(const DrawnStrand& drawn, const strand::Helix& helix,
                         const strand::World& world) {
  const Item& item = *drawn.item;
  const scene::RodProperties& given = *item.properties;
  strand::Design design{helix, {}, {}, item.loads, strand::even_probes(helix, world)};
  const double length = helix.length();
  for (strand::Load& load : design.loads) load.distance *= length;
  double passed = 0;
  for (int e = 0; e < helix.elements(); ++e) {
    const double from = passed / length;
    passed += helix.lengths[e];
    const std::vector<Part> parts = parts_of(from, passed / length, given.steps);
    design.materials.push_back(material_of(drawn, parts));
    if (!item.has_natural_shape()) continue;
    // The twist of a fit only turns a round section, and is no strain.
    const Vector rates = natural_rates(given, parts);
    design.natural.insert(design.natural.end(), {rates.x + helix.rates(e).x, rates.y, rates.z});
  }
  return design;
}

}  // namespace lissom::kinds::strands
