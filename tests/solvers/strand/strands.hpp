#pragma once

// Strands of unit length, mass and gravity, with GJ = EI / 1.3. Their weight is mu g L^3 / EI.

#include <numbers>

#include "solvers/strand/balance.hpp"
#include "solvers/strand/dynamics.hpp"
#include "solvers/strand/measures.hpp"
#include "solvers/strand/statics.hpp"

namespace lissom::strand {

constexpr Vector ahead{1, 0, 0};
constexpr Vector up{0, 0, 1};
constexpr Vector down{0, 0, -1};

/// n1 is y, so a strand that starts ahead droops with a positive rate about it.
inline Design uniform(double weight, const Vector& tangent = ahead, const Vector& rates = {},
                      int elements = 8) {
  Design design;
  design.drawn.root.frame = frame_along(tangent, {0, 1, 0});
  for (int e = 0; e < elements; ++e) design.drawn.append(1.0 / elements, rates);
  design.materials.assign(
      elements, {.stiffness = Vector{1 / 1.3, 1, 1} / weight, .mass = 1, .inertia = 1e-6});
  return design;
}

inline World earth(const Vector& gravity = down) { return {gravity, {}, {}}; }

struct Trial {
  Trial(Design design, World around)
      : world(std::move(around)),
        model(make_model(std::move(design), world)),
        state(drawn_state(model, world)) {}

  Vector tip() const { return pose_at(state.helix, model.length).position; }
  void balance(const BalanceOptions& options = {1e-3, {}}) {
    seat(model, world, options.tolerance, scratch);
    state = strand::balance(model, world, options, scratch);
  }
  double needed() { return stiffness_needed(model, world, state, time, scratch); }
  bool settle() { return strand::settle(model, world, {0, 0}, state, scratch).has_value(); }
  bool run(double dt, int steps = 1) {
    for (int k = 0; k < steps; ++k, time += dt) {
      if (!step(model, world, {time, time + dt}, state, scratch)) return false;
    }
    return true;
  }
  Measures measures() { return measure(model, world, state, time, scratch); }
  double energy() {
    const Measures m = measures();
    return m.bending_energy + m.twisting_energy + m.kinetic_energy + m.potential_energy;
  }

  World world;
  Model model;
  State state;
  Scratch scratch;
  double time = 0;
};

}  // namespace lissom::strand
