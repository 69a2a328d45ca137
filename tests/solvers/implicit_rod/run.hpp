#pragma once

#include <gtest/gtest.h>

#include "solvers/coupled/scenes.hpp"
#include "solvers/implicit_rod/solver.hpp"

namespace lissom::coupled::test {

/// A case from its start. The model must outlive it.
struct Case {
  explicit Case(const Model& model) : solver(model), state(model.start()), memory(solver.start()) {}

  implicit_rod::Outcome try_to_settle(const std::vector<Control>& controls, double weight = 1) {
    return solver.settle(state, memory, controls, weight);
  }
  void settle(const std::vector<Control>& controls, double weight = 1) {
    note(try_to_settle(controls, weight));
  }
  void step(const std::vector<Control>& controls, double dt, int count = 1) {
    for (int k = 0; k < count && !testing::Test::HasFailure(); ++k) {
      note(solver.step(state, memory, controls, dt));
    }
  }
  void note(const implicit_rod::Outcome& outcome) {
    EXPECT_EQ(outcome.failure, std::nullopt);
    iterations += outcome.newton_iterations;
  }
  Vector at(int vertex) const { return state.rods.positions[vertex]; }
  Vector tip() const { return state.rods.positions.back(); }

  implicit_rod::Solver solver;
  State state;
  implicit_rod::Memory memory;
  Index iterations = 0;
};

inline constexpr Section unit_section{
    .stretch = 1e6, .bend_1 = 1, .bend_2 = 1, .twist = 1, .mass = 1, .inertia = 1e-5};

inline Model model_of(rod::RodShape shape, const Vector& gravity = {}, bool inextensible = true) {
  Model model;
  model.gravity = gravity;
  shape.inextensible = inextensible;
  rod::add_rod(model.rods, shape);
  return model;
}

/// Inextensible, of unit length along x.
inline Model beam(int edges, const Vector& gravity = {}, const Section& section = unit_section) {
  return model_of(straight({}, {1, 0, 0}, edges, 0.005, section), gravity);
}

}  // namespace lissom::coupled::test
