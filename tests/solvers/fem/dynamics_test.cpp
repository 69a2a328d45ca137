#include <gtest/gtest.h>

#include <numbers>

#include "solvers/fem/bodies.hpp"

namespace lissom::fem {
namespace {

class Dynamics : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Methods, Dynamics, testing::Values(Method::symplectic, Method::backward));

TEST_P(Dynamics, FreeFallIsExactWhateverTheDamping) {
  for (const int dimensions : {2, 3}) {
    Model model = cube(dimensions, {{}, 1000, 0.3, 2, 0.001}, 2);
    model.method = GetParam();
    model.newton.tolerance = 1e-13;
    model.gravity = {0, -9.81, 0};
    const BodyState state = Trial(model).advance(1000, 1e-3).state();
    EXPECT_NEAR(state.displacement(3).y / -4.909905, 1, 1e-10);
    const Totals sums = totals(model, state);
    EXPECT_NEAR(sums.momentum.y / (-2 * 9.81), 1, 1e-10);
    EXPECT_NEAR(sums.kinetic, 9.81 * 9.81, 1e-7);
    EXPECT_NEAR(sums.gravitational, -2 * 9.81 * 4.909905, 1e-7);
  }
}

TEST_P(Dynamics, DragAndLoadsGiveATerminalVelocity) {
  Model model = cube(2, {{}, 100, 0.3, 2, 0.002}, 2);
  model.method = GetParam();
  model.drag = 5;
  Trial trial(model);
  const std::vector<double> masses = node_masses(model);
  trial->set_loads(0, state_of(model, [&](Index i, auto&) {
                        return Vec3<double>{3 * masses[i], 0, 0};
                      }).offsets);
  EXPECT_NEAR(trial.advance(1000, 5e-3).state().velocities[0].x, 3.0 / 5, 1e-7);
}

TEST_P(Dynamics, ABarRingsAndDecaysAsItsModeShould) {
  // Clamped at one end and with no Poisson effect: w = (pi / 2) sqrt(E / rho) / L = 10.
  const double speed = 20 / std::numbers::pi;
  Model model = block({1, 0.05, 0}, {20, 1, 0}, {{}, speed * speed, 0, 1, 0.01});
  model.method = GetParam();
  model.holds = {fixed(face(model, {1, 0, 0}, 0))};
  const BodyState start = state_of(model, [](Index, const Vec3<double>& p) {
    return Vec3<double>{1e-4 * std::sin(std::numbers::pi / 2 * p.x), 0, 0};
  });
  // Backward Euler damps as a damping time of one step would.
  constexpr double dt = 2e-4;
  const double zeta = (0.01 + (GetParam() == Method::backward ? dt : 0)) * 10 / 2;
  const double w = 10 * std::sqrt(1 - zeta * zeta);
  Trial trial(model);
  trial.from(start);
  for (int frame = 1; frame <= 5; ++frame) {
    const double t = frame * 700 * dt;
    const double exact =
        std::exp(-10 * zeta * t) * (std::cos(w * t) + 10 * zeta / w * std::sin(w * t));
    EXPECT_NEAR(trial.advance(700, dt).state().offsets.back().x / 1e-4, exact, 0.004);
  }
}

TEST_P(Dynamics, FrictionHoldsOrSlowsABlockOnASlope) {
  for (const double friction : {0.0, 0.2, 0.5}) {
    Model model = block({1, 0.2, 0}, {4, 2, 0}, {{}, 1e4, 0.3, 1, 2e-4});
    model.method = GetParam();
    model.gravity = {3, -10, 0};
    model.floor = Floor{{0, 1, 0}, 0, friction};
    const double dt = GetParam() == Method::backward ? 2e-3 : stable_step(model).dt;
    const auto steps = static_cast<Index>(0.3 / dt);
    Trial trial(model);
    const double before = totals(model, trial.advance(steps, dt).state()).momentum.x;
    ASSERT_EQ(trial.advance(steps, dt).failure(), "");
    const Totals sums = totals(model, trial.state());
    const double acceleration =
        (sums.momentum.x - before) / 0.2 / (static_cast<double>(steps) * dt);
    EXPECT_NEAR(acceleration, std::max(0.0, 3 - 10 * friction), 1e-3);
    EXPECT_NEAR(sums.center_of_mass.y, 0.1, 1e-4);
    if (friction == 0.5) {
      EXPECT_NEAR(sums.center_of_mass.x, 0.5, 1e-3);
    }
  }
}

TEST_P(Dynamics, ADroppedCubeComesToRestOnTheFloor) {
  for (const Law law : laws) {
    Model model = cube(3, {law, 2000, 0.3, 1, 0.01}, 2);
    model.method = GetParam();
    model.gravity = {0, 0, -10};
    model.drag = 3;
    const Vec3<double> normal{0, std::sin(0.2), std::cos(0.2)};
    model.floor = Floor{normal, -0.5, 0.6};
    const double dt = GetParam() == Method::backward ? 0.01 : stable_step(model).dt;
    Trial trial(model);
    ASSERT_EQ(trial.advance(static_cast<Index>(3 / dt), dt).failure(), "");
    const Totals sums = totals(model, trial.state());
    // Its centre sinks by rho g L^2 / 3 E, or 2 mm.
    EXPECT_NEAR(dot(normal, sums.center_of_mass), -0.002, 0.001);
    EXPECT_LT(sums.kinetic, 1e-6);
  }
}

TEST_P(Dynamics, HeldNodesFollowTheirMotion) {
  Model model = cube(3, {{}, 1000, 0.3, 1, 0.001}, 2);
  model.method = GetParam();
  const geometry::Motion motion{.pivot = {0, 0.5, 0.5},
                                .velocity = {0, 1, 0},
                                .axis = {1, 0, 0},
                                .rate = 2,
                                .stroke = {0.1, 0, 0}};
  model.holds = {fixed({0}), {face(model, {1, 0, 0}, 0), {true, true, true}, motion}};
  const BodyState state = Trial(model).advance(300, 1e-3).state();
  const auto place = [&](double t) { return motion.pose(t).to_world(-1.0 * motion.pivot); };
  EXPECT_LT(norm(state.displacement(0) - place(0.3)), 1e-12);
  EXPECT_LT(norm(state.velocities[0] - (place(0.3) - place(0.299)) / 1e-3), 1e-9);
  EXPECT_NEAR(totals(model, state).center_of_mass.y, 0.8, 0.1);
}

TEST(Implicit, AHardCubeLandsOnARoughSlopeInFewIterations) {
  Model model = block({0.3, 0.3, 0.3}, {6, 6, 6}, {{}, 1e9, 0.3, 1000}, 0.01);
  model.method = Method::backward;
  model.newton.max_iterations = 30;
  model.gravity = {0, 0, -9.81};
  model.floor = Floor{{0, 0.28, 0.96}, -0.1, 0.3};
  Trial trial(model);
  ASSERT_EQ(trial.advance(22, 0.01).failure(), "");
  const Totals sums = totals(model, trial.state());
  EXPECT_LT(sums.kinetic + sums.elastic, -0.7 * sums.gravitational);  // The impact is inelastic.
}

TEST(Explicit, ASpinningBodyKeepsItsAngularMomentum) {
  for (const Law law : laws) {
    const Model model = cube(3, {law, 100, 0.3, 1, 0.002});
    const BodyState start = state_of(model, nothing, [](Index, const Vec3<double>& p) {
      return cross(Vec3<double>{1, 2, 3}, p);
    });
    const Vec3<double> before = totals(model, start).angular_momentum;
    const BodyState end = Trial(model).from(start).advance(1000, stable_step(model).dt).state();
    EXPECT_LT(norm(totals(model, end).angular_momentum - before), 1e-10 * norm(before));
  }
}

TEST(Explicit, SinglePrecisionKeepsItsStrainsFarFromHome) {
  const Model model = cube(3, {{}, 100, 0.3, 1, 0.002});
  BodyState start = state_of(model, [](Index i, auto&) { return 1e-3 * scatter(i, 3); });
  const double dt = stable_step(model).dt;
  const double energy = totals(model, Trial(model).from(start).advance(20, dt).state()).elastic;
  start.origin = {1e6, 0, 0};
  for (Vec3<double>& v : start.velocities) v = {1, 0, 0};
  Trial trial(model, Precision::float32);
  EXPECT_NEAR(totals(model, trial.from(start).advance(20, dt).state()).elastic / energy, 1, 1e-3);
  EXPECT_LT(norm(trial.advance(2000, dt).state().offsets[0]), 33 * dt);
}

TEST(StableStep, IsSevenTenthsOfWhereStepsBlowUp) {
  for (const int dimensions : {2, 3}) {
    for (const double damping : {0.0, 0.01}) {
      Model model = cube(dimensions, {{}, 1000, 0.3, 1, damping}, 4);
      model.holds = {fixed(face(model, {1, 0, 0}, 0))};
      if (dimensions == 2) model.springs = {{{7, 18}, 3000, 500 * damping, 0}};
      for (Spring& s : model.springs)
        s.rest_length = norm(model.mesh->nodes[7] - model.mesh->nodes[18]);
      const BodyState start =
          state_of(model, nothing, [&](Index i, auto&) { return 1e-6 * scatter(i, dimensions); });
      const double limit = stable_step(model).dt / 0.7;
      const auto energy_at = [&](double dt) {
        return totals(model, Trial(model).from(start).advance(2000, dt).state()).kinetic;
      };
      EXPECT_LT(energy_at(0.995 * limit), 1e-9);
      EXPECT_FALSE(energy_at(1.02 * limit) < 1e-6);
    }
  }
}

TEST(StableStep, NamesTheSliver) {
  Model model = block({1, 1, 0}, {4, 4, 0}, {});
  const double regular = stable_step(model).dt;
  auto mesh = std::make_shared<geometry::ElementMesh>(*model.mesh);
  const geometry::Element corners = mesh->elements[13];
  const Vec3<double> middle = 0.5 * (mesh->nodes[corners[1]] + mesh->nodes[corners[2]]);
  mesh->nodes[corners[0]] += 0.999 * (middle - mesh->nodes[corners[0]]);
  model.mesh = mesh;
  EXPECT_EQ(stable_step(model).element, 13);
  EXPECT_LT(stable_step(model).dt, regular / 10);
}

TEST(StableStep, IsInfiniteWhenAllIsHeld) {
  Model model = block({1, 1, 0}, {1, 1, 0}, {});
  model.holds = {fixed({0, 1, 2, 3})};
  EXPECT_TRUE(std::isinf(stable_step(model).dt));
}

}  // namespace
}  // namespace lissom::fem
