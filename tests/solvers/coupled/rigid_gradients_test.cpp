#include <gtest/gtest.h>

#include "solvers/coupled/bodies.hpp"
#include "solvers/coupled/checks.hpp"

namespace lissom::coupled::test {
namespace {

/// A rope on the floor is dragged past a thin post, a mesh and a driven paddle. A ball rolls into
/// it, a tilted cylinder lands on the floor, and a spinning cube strikes the ball. In the variants
/// the bodies have other sizes, places, masses and friction, and some miss.
Episode crowded(bool inextensible, int variant = 0) {
  const double more = 1 + 0.02 * variant;
  const double off = variant % 2 == 0 ? 0 : 0.003;
  Episode episode{.model = {}, .dt = 2e-4 / more, .stride = 20, .controls = {}};
  Model& model = episode.model;
  model.gravity = {0.3, 0.2, -g};
  model.rounds = 4;
  rod::RodShape rope = straight({0, 0, 0.004}, {0.34, 0, 0.0042}, 17, 0.004,
                                rough(round_section(0.004, 1e6, 900), 0.5, 0.4));
  rope.inextensible = inextensible;
  rod::add_rod(model.rods, rope);
  for (int v = 0; v < 18; ++v) model.rods.start.velocities[v] = {0.02, 0.2 + 0.01 * v, -0.01};

  std::vector bodies{
      fixed_body(Cylinder{{0.047, 0.0075 + off, 0.02}, {0, 0, 1}, 0.003 * more, 0.04}, 0.3 * more),
      fixed_body(mesh_of(Sphere{{0.12, 0.0145, 0.006}, 0.01 / more}, 80), 0.2),
      fixed_body(Box{{0.18, 0.0095, 0.01}, {0.013, 0.01, 0.02}}, 0.4),
      free_body(Sphere{{0.263, 0.0135 + off, 0.01}, 0.01 / more}, 0.3, {0, -0.1, 0}, {3, 2, 1}),
      free_body(Box{{0.265, 0.034 + off, 0.0101}, {0.02, 0.02, 0.02}}, 0.6, {0, -0.5, 0},
                {1, 2, 5}),
      free_body(Cylinder{{0.5, 0, 0.0141}, {0.6, 0, 0.8}, 0.01, 0.02}, 0.5, {0.1, 0, -0.1},
                {4, 0, 9})};
  bodies[1].cells = 12;
  bodies[2].freedom = Freedom::driven;
  bodies[3].density *= more;
  bodies[4].material.damping = 2;
  bodies[4].material.spin_damping = 3;
  model.rigid = rigid::make_model(floor_with(0.3, 0.25 * more), bodies, 0.004);

  std::vector<Control> controls{hold(model, 0), {}};
  controls[1].position = model.rigid.start.bodies[2].position;
  for (int interval = 0; interval < 3; ++interval) {
    controls[0].position += Vector{-2e-4, 8e-4, 1e-4};
    controls[1].position += Vector{1e-4, -4e-4, 0};
    controls[1].spin = {1, -2, 3.0 + interval};
    episode.controls.push_back(controls);
  }
  return episode;
}

TEST(RigidGradients, AgreeWithDualNumbers) {
  expect_exact_gradients(crowded(false));
  expect_exact_gradients(crowded(true));
}

TEST(RigidGradients, OfConesAgreeWithDualNumbers) {
  Episode episode = crowded(true);
  // The rope runs up the side of one and meets the apex of another, and a third lands on its rim.
  std::vector bodies{
      fixed_body(Cone{{0.06, 0.02, 0.01}, {0, 0, 1}, 0.0183, 0.02}, 0.3),
      fixed_body(Cone{{0.2, 0.0143, 0.0045}, {0, -1, 0}, 0.004, 0.02}, 0.4),
      free_body(Cone{{0.5, 0, 0.0141}, {0.6, 0, 0.8}, 0.01, 0.02}, 0.5, {0.1, 0, -0.1}, {4, 0, 9})};
  bodies[1].freedom = Freedom::driven;
  bodies[1].pivot = episode.model.rigid.start.bodies[2].position;
  episode.model.rigid = rigid::make_model(floor_with(0.3, 0.25), bodies, 0.004);
  expect_exact_gradients(episode);
}

TEST(RigidGradients, HaveTheSameBitsAnywhere) {
  std::vector<Episode> episodes;
  for (int variant = 0; variant < 3; ++variant) {
    episodes.push_back(crowded(true, variant));
    episodes.back().stride = 6;
  }
  expect_same_bits(episodes, Precision::float32);
  expect_same_bits(episodes, Precision::float64);
}

TEST(RigidGradients, ADivergedCaseIsNamedAndLeavesItsNeighbourAlone) {
  const Episode sound = crowded(true);
  Model broken = sound.model;
  broken.rigid.start.bodies[4].velocity.x = std::nan("");
  broken.rods.start.velocities[5].y = 1e30;
  Counters counters;
  const auto both =
      make_simulation(std::vector<const Model*>{&broken, &sound.model},
                      std::vector{sound.dt, sound.dt}, Precision::float32, {}, counters);
  both->advance(std::vector<Steps>(2, {1, sound.controls[0]}), 20);
  EXPECT_NE(both->failure(0).value_or("").find("rod 0"), std::string::npos);
  const State alone =
      Lone(sound.model, sound.dt, Precision::float32).advance(sound.controls[0], 20);
  EXPECT_EQ(both->state(1).rods.positions, alone.rods.positions);
  EXPECT_EQ(both->state(1).rigid.bodies[4].spin, alone.rigid.bodies[4].spin);
}

/// The loss sums all velocities along this, and the bodies' spins at an arm of 1 cm.
constexpr Vector along{1, 2, 3};

double loss_of(const State& state) {
  double loss = 0;
  for (const Vector& velocity : state.rods.velocities) loss += dot(along, velocity);
  for (const auto& pose : state.rigid.bodies) loss += dot(along, pose.velocity + 0.01 * pose.spin);
  return loss;
}

TEST(RigidGradients, AgreeWithFiniteDifferences) {
  const Episode episode = crowded(false);
  Lone lone(episode.model, episode.dt);
  lone->record(40);
  lone.advance(episode.controls[1], 40);
  State weights = lone->adjoint(0);
  weights.rods.velocities.assign(weights.rods.velocities.size(), along);
  for (auto& pose : weights.rigid.bodies) {
    pose.velocity = along;
    pose.spin = 0.01 * along;
  }
  lone->add_adjoint(0, weights);
  const Control by_control = lone->retreat()[0][1];
  const rigid::State by_state = lone->adjoint(0).rigid;
  const rigid::Materials by_material = lone->finish()[0].rigid;

  Model model = episode.model;
  std::vector<Control> controls = episode.controls[1];
  const auto expect = [&](double slope, double& number, double step) {
    const double middle = number;
    const auto loss_at = [&](double value) {
      number = value;
      return loss_of(Lone(model, episode.dt).advance(controls, 40));
    };
    const double expected = (loss_at(middle + step) - loss_at(middle - step)) / (2 * step);
    number = middle;
    EXPECT_GT(std::abs(expected), 1e-3);
    EXPECT_NEAR(slope, expected, 1e-5 * std::abs(expected));
  };
  auto& poses = model.rigid.start.bodies;
  auto& bodies = model.rigid.bodies;
  expect(by_state.bodies[0].position.y, poses[0].position.y, 1e-9);
  expect(by_state.bodies[1].position.x, poses[1].position.x, 1e-9);
  expect(by_state.bodies[4].velocity.y, poses[4].velocity.y, 1e-7);
  expect(by_state.bodies[5].spin.x, poses[5].spin.x, 1e-5);
  expect(by_material.bodies[3].mass, bodies[3].material.mass, 1e-9);
  expect(by_material.bodies[4].kinetic_friction, bodies[4].material.kinetic_friction, 1e-6);
  expect(by_control.position.y, controls[1].position.y, 1e-9);
  expect(by_control.spin.z, controls[1].spin.z, 1e-5);
}

}  // namespace
}  // namespace lissom::coupled::test
