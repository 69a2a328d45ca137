#include "solvers/strand/statics.hpp"

#include <algorithm>
#include <cmath>

#include "solvers/strand/balance.hpp"

namespace lissom::strand {
namespace {

/// Of any section in one iteration [rad].
constexpr double most_turn = 0.2;
/// The turn that the forces left over would give, over that which the loads would [1].
constexpr double tolerance = 1e-10;
constexpr Index most_iterations = 20000;
/// A round column can fall to any side, so rounding alone must not count as unstable.
constexpr double neutral = 1 + 1e-5;
constexpr double nudge = 0.05;
constexpr int most_nudges = 20;
constexpr int most_halvings = 20;
constexpr double least_viscosity = 1e-7;

/// Newton's method on (K + H + viscosity K) change = force, with the contacts' forces. Each
/// iteration is a step of a creeping motion, whose viscosity falls as far as it can.
class Creep {
 public:
  Creep(const Model& model, const World& world, Span span, State& state, Scratch& scratch)
      : model_(model), world_(world), span_(span), state_(state), scratch_(scratch) {}

  Index iterations() const { return iterations_; }

  bool come_to_rest() {
    std::vector<double> last(model_.natural.size());
    while (iterations_ < most_iterations) {
      assemble();
      while (!solve()) {
        if (++iterations_ >= most_iterations) return false;
        viscosity_ = std::max(4 * viscosity_, 1e-2);
      }
      ++iterations_;
      const double misfit = commit();
      if (misfit <= tolerance * (1 + load_turn_)) return true;
      // Forces that follow the strand can make it overshoot.
      const std::vector<double>& change = scratch_.change;
      const bool swings = inner(change, last) < -0.5 * inner(last, last);
      viscosity_ =
          swings ? std::max(3 * viscosity_, 0.1) : std::max(viscosity_ / 2, least_viscosity);
      last = change;
    }
    return false;
  }

 private:
  /// The turn that a force on the coordinates would give if only the elasticity resisted [rad].
  double turn_from(std::span<const double> force) const {
    double sum = 0;
    for (std::size_t i = 0; i < force.size(); ++i) {
      sum += model_.drawn.lengths[i / 3] * std::abs(force[i]) / model_.stiffness[i];
    }
    return sum;
  }

  /// Drag falls as a section turns into the wind. A tension as large as that slope stands for it.
  void add_wind(const Wind& wind) {
    double slope = 0;
    for (int s = static_cast<int>(model_.sites.size()) - 1; s >= 0; --s) {
      const Vector& t = scratch_.posture[s].tangent;
      const double drag = drag_of(model_, wind, s, t, wind.velocity);
      scratch_.pushes[s].force += drag * across(wind.velocity, t);
      slope += drag * std::abs(dot(wind.velocity, t));
      scratch_.forms.push_back({s, {}, axial(t, 0, model_.sites[s].weight * slope)});
    }
    std::ranges::reverse(scratch_.forms);
  }

  void assemble() {
    carry(model_, state_, span_.to, scratch_);
    find_contacts(model_, world_, state_, span_, scratch_);
    scratch_.pushes.clear();
    scratch_.forms.clear();
    for (int s = 0; s < std::ssize(model_.sites); ++s) {
      scratch_.pushes.push_back({s, model_.sites[s].mass * world_.gravity, {}});
    }
    add_loads(model_, {0, 1}, scratch_.pushes);
    if (world_.wind) add_wind(*world_.wind);
    scratch_.force.assign(model_.natural.size(), 0);
    scratch_.posture.add_pushes(scratch_.pushes, scratch_.force);
    load_turn_ = turn_from(scratch_.force);
    add_elastic_forces(model_, state_.helix, scratch_.force);

    forces_.clear();
    for (const Push& push : scratch_.pushes) forces_.push_back(push.force);
    for (const Contact& contact : scratch_.contacts) forces_[contact.site] += contact.force;
    hessian_.reset(model_.drawn.coordinates());
    scratch_.posture.add_hessian(forces_, hessian_);
    scratch_.posture.add_forms(scratch_.forms, hessian_);
    contacts_ = scratch_.contacts;
  }

  /// False if it needs more viscosity.
  bool solve() {
    scratch_.matrix = hessian_;
    scratch_.matrix.add_diagonal(1 + viscosity_, model_.stiffness);
    factor_ = scratch_.matrix;
    if (!factor_.factor()) return false;
    if (contacts_.empty()) {
      scratch_.change = scratch_.force;
      factor_.solve(scratch_.change);
    } else {
      scratch_.contacts = contacts_;
      scratch_.change.assign(scratch_.force.size(), 0);
      if (!scratch_.friction.solve_coulomb(scratch_.posture, scratch_.matrix, scratch_.force,
                                           coulomb_law(model_), scratch_.contacts,
                                           scratch_.change)) {
        return false;
      }
    }
    // No viscosity shortens the slip that the prescribed motions make.
    for (Contact& contact : scratch_.contacts) contact.slip = {};
    return scratch_.posture.move(scratch_.change) <= most_turn && contacts_hold(world_, scratch_);
  }

  /// Returns by how much the forces were out of balance [rad].
  double commit() {
    state_.helix.root = scratch_.helix.root;
    span_.from = span_.to;
    for (std::size_t i = 0; i < scratch_.change.size(); ++i) {
      state_.helix.curvatures[i] += scratch_.change[i];
    }
    state_.torque = {};
    for (const Push& push : scratch_.pushes) {
      state_.pulls[push.site] = push.force;
      state_.torque += push.torque;
    }

    keep_contacts(scratch_, state_);
    scratch_.matrix.multiply(scratch_.change, scratch_.force);
    return turn_from(scratch_.force);
  }

  const Model& model_;
  const World& world_;
  Span span_;
  State& state_;
  Scratch& scratch_;
  Dense hessian_, factor_;
  std::vector<Vector> forces_;
  std::vector<Contact> contacts_;
  double viscosity_ = least_viscosity;
  double load_turn_ = 0;
  Index iterations_ = 0;
};

std::optional<Index> settle_at_once(const Model& model, const World& world, Span span, State& state,
                                    Scratch& scratch) {
  Creep creep(model, world, span, state, scratch);
  std::vector<double> mode;
  for (int nudges = 0; nudges <= most_nudges; ++nudges) {
    if (!creep.come_to_rest()) break;
    // Drag has no potential, so the test of energy says nothing in wind, unless it is calm across
    // the strand. One nudge shows whether it comes back.
    if (stiffness_needed(model, world, state, span.to, scratch, &mode) < neutral ||
        (world.wind && nudges > 0)) {
      return creep.iterations();
    }
    const double size = nudge / scratch.posture.move(mode);
    for (std::size_t i = 0; i < mode.size(); ++i) state.helix.curvatures[i] += size * mode[i];
  }
  return std::nullopt;
}

/// Whether the prescribed motions could take a probe through an obstacle.
bool may_jump(const Model& model, const World& world, Span span, const State& state,
              Scratch& scratch) {
  if (world.obstacles.empty()) return false;
  carry(model, state, span.to, scratch);
  find_contacts(model, world, state, span, scratch);
  scratch.change.assign(model.natural.size(), 0);
  scratch.posture.move(scratch.change);
  return !contacts_hold(world, scratch);
}

std::optional<Index> halve(const Model& model, const World& world, Span span, int halvings,
                           State& state, Scratch& scratch) {
  if (!may_jump(model, world, span, state, scratch)) {
    return settle_at_once(model, world, span, state, scratch);
  }
  if (halvings == most_halvings) return std::nullopt;
  const double middle = (span.from + span.to) / 2;
  const auto first = halve(model, world, {span.from, middle}, halvings + 1, state, scratch);
  if (!first) return std::nullopt;
  const auto second = halve(model, world, {middle, span.to}, halvings + 1, state, scratch);
  if (!second) return std::nullopt;
  return *first + *second;
}

}  // namespace

std::optional<Index> settle(const Model& model, const World& world, Span span, State& state,
                            Scratch& scratch) {
  return halve(model, world, span, 0, state, scratch);
}

}  // namespace lissom::strand
