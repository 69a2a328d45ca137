#include "solvers/strand/dynamics.hpp"

#include <algorithm>
#include <cmath>

namespace lissom::strand {
namespace {

/// Of any section against the root, and of the root, in one part [rad].
constexpr double most_turn = 0.2;
/// The share of an element that a wave of the explicit tension crosses in one part.
constexpr double explicit_waves = 0.3;
constexpr int most_halvings = 20;
constexpr double most_parts = 1e6;

/// One linearly implicit step for the change of the coordinates. Momentum is kept by site and
/// projected onto the new shape, which stands for the Coriolis and centrifugal terms.
class Part {
 public:
  Part(const Model& model, const World& world, Span span, State& state, Scratch& scratch)
      : model_(model),
        world_(world),
        span_(span),
        rate_(1 / (span.to - span.from)),
        state_(state),
        scratch_(scratch) {}

  /// Leaves the state as it is if the span is too long.
  bool take() {
    root_turn_ = carry(model_, state_, span_.to, scratch_);
    if (norm(root_turn_) > most_turn) return false;
    list_sites();
    assemble();
    find_contacts(model_, world_, state_, span_, scratch_);
    if (!solve() || scratch_.posture.move(scratch_.change) > most_turn) return false;
    if (!contacts_hold(world_, scratch_)) return false;
    commit();
    return true;
  }

 private:
  /// Each site's force is its push, less its form times its shift.
  void list_sites() {
    const int count = static_cast<int>(model_.sites.size());
    scratch_.pushes.resize(count);
    scratch_.forms.resize(count);
    Vector beyond;
    for (int s = count - 1; s >= 0; --s) {
      const Site& site = model_.sites[s];
      const Material& material = model_.materials[site.element];
      const Vector& t = scratch_.posture[s].tangent;
      const Vector carried = rate_ * scratch_.carried[s];
      Vector force = site.mass * (world_.gravity + rate_ * state_.velocities[s] -
                                  (rate_ + material.damping) * carried);
      const double mass = site.mass * rate_ * (rate_ + material.damping);
      double drag = 0;
      if (world_.wind && site.weight > 0) {
        const Vector air =
            world_.wind->at(scratch_.helix.root.position + scratch_.posture[s].arm, span_.to);
        drag = drag_of(model_, *world_.wind, s, t, air - state_.velocities[s]);
        force += drag * across(air - carried, t);
      }
      const double inertia = site.weight * material.inertia * rate_;
      const double decay = rate_ + material.twist_damping;
      // Tension resists turning. Taking it implicitly damps, so only what must be is.
      const double speed = explicit_waves * model_.drawn.lengths[site.element] * rate_;
      const double tension =
          std::max(0.0, dot(t, beyond + 0.5 * state_.pulls[s]) - material.mass * speed * speed);
      beyond += state_.pulls[s];
      scratch_.pushes[s] = {s, force, inertia * (state_.spins[s] - decay * dot(t, root_turn_)) * t};
      scratch_.forms[s] = {s, axial(t, mass, mass + rate_ * drag),
                           axial(t, inertia * decay, site.weight * tension)};
    }
    add_loads(model_, span_, scratch_.pushes);
  }

  void assemble() {
    const int size = model_.drawn.coordinates();
    scratch_.force.assign(size, 0);
    scratch_.posture.add_pushes(scratch_.pushes, scratch_.force);
    add_elastic_forces(model_, state_.helix, scratch_.force);
    scratch_.matrix.reset(size);
    scratch_.posture.add_forms(scratch_.forms, scratch_.matrix);
    for (int i = 0; i < size; ++i) {
      scratch_.matrix(i, i) +=
          model_.stiffness[i] * (1 + rate_ * model_.materials[i / 3].relaxation_time);
    }
  }

  bool solve() {
    if (scratch_.contacts.empty()) {
      scratch_.change = scratch_.force;
      if (!scratch_.matrix.factor()) return false;
      scratch_.matrix.solve(scratch_.change);
      return true;
    }
    scratch_.change = state_.rates;
    for (double& change : scratch_.change) change /= rate_;
    return scratch_.friction.solve_coulomb(scratch_.posture, scratch_.matrix, scratch_.force,
                                           coulomb_law(model_), scratch_.contacts, scratch_.change);
  }

  void commit() {
    state_.torque = {};
    for (int s = 0; s < std::ssize(model_.sites); ++s) {
      const Vector& t = scratch_.posture[s].tangent;
      const Vector shift = scratch_.posture.shift(s);
      const double turn = dot(t, scratch_.posture.turn(s));
      state_.velocities[s] = rate_ * (scratch_.carried[s] + shift);
      state_.spins[s] = rate_ * (dot(t, root_turn_) + turn);
      state_.pulls[s] = scratch_.pushes[s].force - scratch_.forms[s].shift * shift;
      state_.torque += scratch_.pushes[s].torque - scratch_.forms[s].turn * (turn * t);
    }
    for (Contact& contact : scratch_.contacts) {
      const Vector travel = contact.slip + scratch_.posture.shift(contact.site);
      contact.slid = contact.slides ? contact.slid + norm(across(travel, contact.normal)) : 0;
    }
    keep_contacts(scratch_, state_);
    state_.helix.root = scratch_.helix.root;
    for (std::size_t i = 0; i < state_.rates.size(); ++i) {
      state_.rates[i] = rate_ * scratch_.change[i];
      state_.helix.curvatures[i] += scratch_.change[i];
    }
  }

  const Model& model_;
  const World& world_;
  Span span_;
  /// One over the span [1/s].
  double rate_;
  State& state_;
  Scratch& scratch_;
  Vector root_turn_;
};

/// Whether drag at this speed is too weak to bend it far, and so to make a long step unstable.
bool withstands(const Model& model, const Wind& wind, double speed) {
  double radius = 0;
  double stiffness = HUGE_VAL;
  for (const Material& material : model.materials) {
    const Vector& k = material.stiffness;
    radius = std::max(radius, material.radius);
    stiffness = std::min({stiffness, k.x, k.y, k.z});
  }
  const double drag = wind.density * wind.coefficient * radius * speed * speed;
  return drag * model.length * model.length * model.length < stiffness;
}

/// What stays explicit: the turning of gravity's levers, and of the strand against the wind [s].
double longest_part(const Model& model, const World& world) {
  const double longest = 0.1 * std::sqrt(model.length / norm(world.gravity));
  if (!world.wind) return longest;
  const double speed = norm(world.wind->velocity) + norm(world.wind->gust);
  if (withstands(model, *world.wind, speed)) return longest;
  return std::min(longest, model.length / model.drawn.elements() / (2 * speed));
}

bool halve(const Model& model, const World& world, Span span, int halvings, State& state,
           Scratch& scratch, Index& parts) {
  if (Part(model, world, span, state, scratch).take())
    return static_cast<double>(++parts) <= most_parts;
  const double middle = (span.from + span.to) / 2;
  return halvings < most_halvings &&
         halve(model, world, {span.from, middle}, halvings + 1, state, scratch, parts) &&
         halve(model, world, {middle, span.to}, halvings + 1, state, scratch, parts);
}

}  // namespace

std::optional<Index> step(const Model& model, const World& world, Span span, State& state,
                          Scratch& scratch) {
  const double duration = span.to - span.from;
  const double count = std::max(1.0, std::ceil(duration / longest_part(model, world) - 1e-6));
  if (!(count <= most_parts)) return std::nullopt;
  Index parts = 0;
  double from = span.from;
  for (int k = static_cast<int>(count) - 1; k >= 0; --k) {
    const double to = span.to - duration * k / count;
    if (!halve(model, world, {from, to}, 0, state, scratch, parts)) return std::nullopt;
    from = to;
  }
  return parts;
}

}  // namespace lissom::strand
