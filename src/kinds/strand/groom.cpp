#include "kinds/strand/groom.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kinds/strand/design.hpp"
#include "solvers/strand/balance.hpp"
#include "solvers/strand/measures.hpp"

namespace lissom::kinds::strands {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// How much closer a fit must be for its twist to be worth locking.
constexpr double worth_of_twist = 4;

/// Twist often halves the error of a fit, at the price of ten times the locking.
strand::Fit supple_fit(const scene::DrawnCurve& curve, strand::FitOptions options) {
  strand::Fit free = strand::fit_curve(curve.line, curve.bend, options);
  if (free.failed() || !options.may_twist || options.method != strand::FitMethod::least_squares ||
      strand::locking(free.helix) <= most_locking) {
    return free;
  }
  options.may_twist = false;
  strand::Fit plain = strand::fit_curve(curve.line, curve.bend, options);
  if (plain.converged && plain.error <= std::min(poor_fit, worth_of_twist * free.error) &&
      strand::locking(plain.helix) < strand::locking(free.helix)) {
    return plain;
  }
  return free;
}

void fit(Strand& one) {
  const scene::DrawnCurve& curve = *one.drawn->curve;
  strand::Fit found = supple_fit(curve, one.drawn->item->fit);
  one.findings.is_fitted = !found.failed();
  one.findings.has_converged = found.converged;
  one.findings.is_balanced = one.drawn->item->is_balanced;
  if (found.failed()) {
    one.findings.fit_error = one.findings.locking = one.findings.stiffness_needed = unknown;
    one.findings.length = curve.line.length();
    return;
  }
  one.findings.fit_error = found.error;
  one.model.drawn = std::move(found.helix);
}

strand::BalanceOptions options_of(const StrandCase& from, const Strand& one) {
  strand::BalanceOptions options;
  options.tolerance = from.tolerance_of(*one.drawn);
  if (from.preferred == PreferredShape::as_drawn) return options;
  const strand::Helix& helix = one.model.drawn;
  const Vector rates =
      from.preferred == PreferredShape::tip ? helix.rates(helix.elements() - 1) : Vector{};
  for (int e = 0; e < helix.elements(); ++e) {
    // A straight strand prefers no twist but that of its fit, which is no strain.
    const double twist = from.preferred == PreferredShape::tip ? rates.x : helix.rates(e).x;
    options.preferred.insert(options.preferred.end(), {twist, rates.y, rates.z});
  }
  return options;
}

/// Finds what balancing gives, and keeps it if it was asked for.
void balance(const StrandCase& from, Strand& one, strand::Scratch& scratch) {
  strand::BalanceOptions options = options_of(from, one);
  Findings& found = one.findings;
  strand::Model model = one.model;
  strand::State state = strand::balance(model, from.world, options, scratch);
  found.stiffness_needed = strand::stiffness_needed(model, from.world, state, 0, scratch);
  found.stiffening = std::max(1.0, one.drawn->item->margin.value_or(0) * found.stiffness_needed);
  if (found.stiffening > 1) {
    // The supports must stay as they are. If they went on bending it from the preferred shape, they
    // would grow with the stiffness, and so would the need for it.
    for (std::size_t i = 0; i < options.preferred.size(); ++i) {
      options.preferred[i] =
          std::lerp(model.drawn.curvatures[i], options.preferred[i], 1 / found.stiffening);
    }
    model = one.model;
    strand::stiffen(model, from.world, found.stiffening);
    state = strand::balance(model, from.world, options, scratch);
  }
  if (found.is_balanced) one.model = std::move(model);
  one.state = found.is_balanced ? std::move(state) : strand::drawn_state(one.model, from.world);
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
  // It moves between these two shapes. They are the same until it is balanced.
  strand::Helix natural = one.model.drawn;
  natural.curvatures = one.model.natural;
  one.findings.locking = std::max(strand::locking(one.model.drawn), strand::locking(natural));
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
