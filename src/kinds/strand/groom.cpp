#include "kinds/strand/groom.hpp"

#include <cmath>
#include <limits>

#include "solvers/strand/balance.hpp"
#include "solvers/strand/measures.hpp"

namespace lissom::kinds::strands {
namespace {

/// Only where the preferred shape is not the drawn one do the supports change with the stiffness.
constexpr int most_stiffenings = 20;

void fit(Strand& one) {
  const scene::DrawnCurve& curve = *one.drawn->curve;
  strand::Fit found = strand::fit_curve(curve.line, curve.bend, one.drawn->item->fit);
  one.findings.is_fitted = !found.failed();
  one.findings.has_converged = found.converged;
  one.findings.fit_error = found.failed() ? std::numeric_limits<double>::quiet_NaN() : found.error;
  one.findings.is_balanced = one.drawn->item->is_balanced;
  if (!found.failed()) one.model.drawn = std::move(found.helix);
}

/// An element has the section at its middle.
strand::Design design_of(const DrawnStrand& drawn, const strand::Helix& helix,
                         const strand::World& world) {
  const Item& item = *drawn.item;
  const scene::RodProperties& given = *item.properties;
  strand::Design design{helix, {}, {}, item.loads, strand::even_probes(helix, world)};
  const double length = helix.length();
  for (strand::Load& load : design.loads) load.distance *= length;
  const bool has_curvature =
      !item.is_balanced && given.rest_shape == scene::RodProperties::RestShape::curvature;
  double passed = 0;
  for (const double own : helix.lengths) {
    const double middle = (passed + own / 2) / length;
    passed += own;
    const scene::SemiAxes axes = semi_axes_at(given, *drawn.curve, middle);
    const rod::Section s = section_at(given, axes, middle);
    design.materials.push_back({{s.twist, s.bend_1, s.bend_2},
                                s.mass,
                                s.inertia,
                                std::sqrt(axes.first * axes.second),
                                s.damping,
                                s.twist_damping,
                                item.relaxation_time,
                                s.friction,
                                s.kinetic_friction});
    if (!has_curvature) continue;
    design.natural.insert(design.natural.end(),
                          {given.natural_twist.at_or(middle, 0), given.curvature_1.at_or(middle, 0),
                           given.curvature_2.at_or(middle, 0)});
  }
  return design;
}

strand::BalanceOptions options_of(const StrandCase& from, const Strand& one) {
  strand::BalanceOptions options;
  options.tolerance = from.tolerance_of(*one.drawn);
  if (from.preferred == PreferredShape::as_drawn) return options;
  const strand::Helix& helix = one.model.drawn;
  const Vector rates =
      from.preferred == PreferredShape::tip ? helix.rates(helix.elements() - 1) : Vector{};
  for (int e = 0; e < helix.elements(); ++e) {
    options.preferred.insert(options.preferred.end(), {rates.x, rates.y, rates.z});
  }
  return options;
}

/// Finds what balancing gives, and keeps it if it was asked for.
void balance(const StrandCase& from, Strand& one, strand::Scratch& scratch) {
  const strand::BalanceOptions options = options_of(from, one);
  const std::optional<double>& margin = one.drawn->item->margin;
  Findings& found = one.findings;
  for (int round = 0;; ++round) {
    strand::Model model = one.model;
    strand::State state = strand::balance(model, from.world, options, scratch);
    const double needed = strand::stiffness_needed(model, from.world, state, 0, scratch);
    found.stiffness_needed = needed * found.stiffening;
    if (margin && *margin * needed > 1 + 1e-6 && round < most_stiffenings) {
      strand::stiffen(one.model, from.world, *margin * needed);
      found.stiffening *= *margin * needed;
      continue;
    }
    if (found.is_balanced) one.model = std::move(model);
    one.state = found.is_balanced ? std::move(state) : strand::drawn_state(one.model, from.world);
    return;
  }
}

/// A rigid motion, of which the first step keeps what the root allows.
void set_in_motion(const strand::World& world, Strand& one, strand::Scratch& scratch) {
  const Item& item = *one.drawn->item;
  if (item.velocity == Vector{} && item.spin == Vector{}) return;
  const strand::Measures m = strand::measure(one.model, world, one.state, 0, scratch);
  const Vector center = m.mass_moment / m.mass - one.state.helix.root.position;
  for (int s = 1; s < std::ssize(one.model.sites); ++s) {
    one.state.velocities[s] = item.velocity + cross(item.spin, scratch.posture[s].arm - center);
    one.state.spins[s] = dot(item.spin, scratch.posture[s].tangent);
  }
}

void set_up(const StrandCase& from, Strand& one, strand::Scratch& scratch) {
  if (!one.findings.is_fitted) return;
  one.model = strand::make_model(design_of(*one.drawn, one.model.drawn, from.world), from.world);
  one.model.root = one.drawn->root;
  one.findings.length = one.model.length;
  one.findings.bending_stiffness = one.model.materials.front().stiffness.y;
  for (const strand::Site& site : one.model.sites) one.findings.mass += site.mass;
  strand::seat(one.model, from.world, from.tolerance_of(*one.drawn), scratch);
  balance(from, one, scratch);
  set_in_motion(from.world, one, scratch);
}

}  // namespace

Groom::Groom(const StrandCase& from, const JobContext& context) : from_(from), context_(context) {
  const std::vector<Index> shares = even_shares(std::ssize(from.strands), context.ranks.size());
  for (Index k = shares[context.ranks.rank()]; k < shares[context.ranks.rank() + 1]; ++k) {
    mine_.emplace_back().drawn = &from.strands[k];
  }
  for_each("strand.fit", [](Strand& one, strand::Scratch&) { fit(one); });
  for_each("strand.balance", [&](Strand& one, strand::Scratch& own) { set_up(from, one, own); });
  for (const Strand& one : mine_) findings_.push_back(one.findings);
  findings_ = gather(std::move(findings_));
}

strand::Scratch& Groom::scratch() {
  thread_local strand::Scratch own;
  return own;
}

}  // namespace lissom::kinds::strands
