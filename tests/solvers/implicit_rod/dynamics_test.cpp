#include "solvers/implicit_rod/run.hpp"

namespace lissom::coupled::test {
namespace {

TEST(ImplicitSteps, CantileverRingsAtItsFirstFrequency) {
  Model model = beam(50);
  const Control root = hold(model, 0, true);
  Case run(model);
  for (int v = 0; v <= 50; ++v) {
    const double a = 1.875104 * v / 50;
    run.state.rods.velocities[v].z =
        1e-3 * (std::cosh(a) - std::cos(a) - 0.734096 * (std::sinh(a) - std::sin(a)));
  }
  const double dt = 0.004;
  std::vector<double> crossings;
  for (int k = 0; k < 500; ++k) {
    const double before = run.tip().z;
    run.step({root}, dt);
    if (before * run.tip().z < 0) crossings.push_back(dt * (k + before / (before - run.tip().z)));
  }
  ASSERT_EQ(crossings.size(), 2);
  EXPECT_NEAR(pi / (crossings[1] - crossings[0]) / 3.516015, 1, 1e-3);
}

TEST(ImplicitSteps, AreOfSecondOrder) {
  Section section = unit_section;
  section.bend_2 = 2;
  section.damping = 1;
  section.inertia = 0.05;
  for (const bool inextensible : {false, true}) {
    Model model = model_of(straight({}, {1, 0, 0}, 3, 0.01, section), {0, 3, -5}, inextensible);
    std::vector controls{hold(model, 0, true), load(model, 3, {})};
    const auto tip = [&](int steps) {
      Case run(model);
      for (int k = 0; k < steps; ++k) {
        controls[1].force.y = std::sin(3 * (k + 0.5) / steps);
        run.step(controls, 0.5 / steps);
      }
      return run.tip();
    };
    const Vector middle = tip(800);
    EXPECT_NEAR(std::log2(norm(tip(400) - middle) / norm(middle - tip(1600))), 2, 0.15);
  }
}

TEST(ImplicitSteps, SteelWireKeepsItsEnergyFarAboveTheExplicitLimit) {
  Model model = model_of(straight({}, {1, 0, 0}, 100, 1e-3, round_section(1e-3, 2e11, 7800)),
                         {0, 0, -9.81}, false);
  const Control pin = hold(model, 0);
  const double dt = 1000 * rod::stable_step(model.rods, {}).limit;
  Case run(model);
  double most_kinetic = 0;
  for (int k = 0; k < 500; ++k) {
    run.step({pin}, dt);
    const rod::Measures now = rod::measure(model.rods, run.state.rods, model.gravity);
    most_kinetic = std::max(most_kinetic, now.kinetic_energy);
    // The whole fall frees 0.12 J.
    ASSERT_NEAR(now.kinetic_energy + now.gravity_energy + now.elastic_energy(), 0, 1e-3);
  }
  EXPECT_GT(most_kinetic, 0.11);
  EXPECT_LE(run.iterations, 5 * 500);
}

TEST(ImplicitSteps, DampedRodComesToTheEquilibriumInHugeSteps) {
  Section section = unit_section;
  section.damping = 6;
  Model model = beam(20, {0, 0, -30}, section);
  std::vector controls{hold(model, 0, true)};
  Case moving(model);
  Case still(model);
  controls[0].spin = {1, 0, 4};
  still.settle(controls);
  moving.step(controls, 0.5, 2);
  controls[0].spin = {};
  moving.step(controls, 0.5, 40);
  EXPECT_LT(norm(moving.tip() - still.tip()), 1e-7);
}

TEST(ImplicitSteps, PlasticHingesCreepAtTheirRate) {
  Section section = unit_section;
  section.mass = 1e-6;
  section.yield = 0.1;
  section.creep = 2;
  Model model = beam(10, {}, section);
  std::vector controls{hold(model, 0, true), hold(model, 10, true)};
  controls[1].grip = 0;
  controls[1].spin = {0, 0, 30};
  Case run(model);
  run.step(controls, 0.01);
  controls[1].spin = {};
  run.step(controls, 0.01, 49);
  EXPECT_NEAR(norm(rod::measure(model.rods, run.state.rods, {}).clamp_torques[0]),
              0.1 + 0.2 * std::exp(-1), 1e-3);
}

TEST(ImplicitSteps, ResumeWithTheSameBits) {
  Model model = beam(12, {0, 1, -10});
  model.rigid.floor = {-0.1, {0.3, 0.2}};
  const Control root = hold(model, 0, true);
  Case whole(model);
  whole.step({root}, 0.01, 17);
  Case resumed(model);
  resumed.state = whole.state;
  resumed.memory = whole.memory;
  whole.step({root}, 0.01, 10);
  resumed.step({root}, 0.01, 10);
  EXPECT_EQ(resumed.state.rods.positions, whole.state.rods.positions);
}

}  // namespace
}  // namespace lissom::coupled::test
