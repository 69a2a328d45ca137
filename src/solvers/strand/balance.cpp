#include "solvers/strand/balance.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::strand {
namespace {

/// Of the largest compliance. It picks the least forces among those that do equally well.
constexpr double regularization = 1e-6;

Dense stiffness_matrix(const Model& model) {
  Dense matrix;
  matrix.reset(model.drawn.coordinates());
  matrix.add_diagonal(1, model.stiffness);
  return matrix;
}

void measure(const Model& model, const World& world, const State& state, double time,
             Scratch& scratch) {
  carry(model, state, time, scratch);
  find_contacts(model, world, state, {time, time}, scratch);
}

// Minimises |natural - preferred|^2 in the norm of K, plus epsilon |f|^2, over forces f within
// their cones. Its dual is a strand of stiffness K on springs of stiffness 1 / epsilon.
void find_supports(const Model& model, const BalanceOptions& options, Scratch& scratch) {
  std::vector<Form> units;
  for (Contact& contact : scratch.contacts) {
    contact.trial = {};
    contact.friction *= options.usable_friction;
    units.push_back({contact.site, {1, 1, 1}, {}});
  }
  const Dense stiffness = stiffness_matrix(model);
  scratch.matrix.reset(stiffness.size());
  scratch.posture.add_forms(units, scratch.matrix);
  const double compliance = largest_eigenvalue(scratch.matrix, stiffness);

  std::vector<double> load = scratch.force;
  double energy = 0;
  for (std::size_t i = 0; i < load.size(); ++i) {
    if (!options.preferred.empty()) {
      load[i] -= model.stiffness[i] * (model.drawn.curvatures[i] - options.preferred[i]);
    }
    energy += load[i] * load[i] / model.stiffness[i];
  }
  if (compliance == 0 || energy == 0) return;
  const double spring = 1 / (regularization * compliance);
  scratch.change.assign(load.size(), 0);
  // The balance is exact for any forces, so it does no harm if this stops early.
  scratch.friction.solve(scratch.posture, stiffness, load,
                         {ContactLaw::Limit::cone, spring, spring, 1e-20 * energy},
                         scratch.contacts, scratch.change);
}

}  // namespace

void seat(Model& model, const World& world, double tolerance, Scratch& scratch) {
  if (world.obstacles.empty()) return;
  measure(model, world, drawn_state(model, world), 0, scratch);
  const int count = static_cast<int>(world.obstacles.size());
  for (const Contact& contact : scratch.contacts) {
    double& reach = model.reaches[contact.slot];
    const bool follows_root =
        contact.slot < count || std::isinf(model.reaches[contact.slot - count]);
    const bool is_buried = follows_root && reach + contact.gap < -tolerance;
    reach = is_buried ? -HUGE_VAL : reach + std::min(contact.gap, 0.0);
  }
}

State balance(Model& model, const World& world, const BalanceOptions& options, Scratch& scratch) {
  State state = drawn_state(model, world);
  measure(model, world, state, 0, scratch);
  const auto sum_pulls = [&] {
    scratch.pushes.clear();
    for (int s = 0; s < std::ssize(model.sites); ++s) {
      scratch.pushes.push_back({s, state.pulls[s], {}});
    }
    scratch.force.assign(model.natural.size(), 0);
    scratch.posture.add_pushes(scratch.pushes, scratch.force);
  };
  sum_pulls();
  std::erase_if(scratch.contacts, [&](const Contact& c) { return c.gap > options.tolerance; });
  if (!scratch.contacts.empty()) {
    find_supports(model, options, scratch);
    for (Contact& contact : scratch.contacts) {
      // The spring is pressed in by just as much as gives this force.
      const double push = dot(contact.force, contact.normal);
      if (push > 0) model.reaches[contact.slot] += contact.gap + push / model.contact_stiffness();
    }
    keep_contacts(scratch, state);
    sum_pulls();
  }
  for (std::size_t i = 0; i < model.natural.size(); ++i) {
    model.natural[i] = model.drawn.curvatures[i] - scratch.force[i] / model.stiffness[i];
  }
  return state;
}

double stiffness_needed(const Model& model, const World& world, const State& state, double time,
                        Scratch& scratch, std::vector<double>* mode) {
  measure(model, world, state, time, scratch);
  Dense springs;
  springs.reset(model.drawn.coordinates());
  Dense hessian = springs;
  scratch.posture.add_hessian(state.pulls, hessian);
  add_contact_stiffness(model, world, scratch, springs, hessian);
  scratch.matrix.reset(springs.size());
  scratch.matrix.add(-1, hessian);
  return largest_eigenvalue(scratch.matrix, stiffness_matrix(model), &springs, mode);
}

}  // namespace lissom::strand
