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

TEST(RigidGradients, HaveTheSameBitsAnywhere) {
  std::vector<Episode> episodes;
  for (int variant = 0; variant < 3; ++variant) {
    episodes.push_back(crowded(true, variant));
    episodes.back().stride = 6;
  }
  expect_same_bits(episodes, Precision::float32);
  expect_same_bits(episodes, Precision::float64);
}

/// The sum of all velocities and spins, each along (1, 2, 3), if `weights` is not set. Otherwise
/// that becomes the derivative by the state.
double loss_of(const State& state, State* weights = nullptr) {
  const Vector along{1, 2, 3};
  double loss = 0;
  for (const Vector& velocity : state.rods.velocities) loss += dot(along, velocity);
  for (const auto& pose : state.rigid.bodies) loss += dot(along, pose.velocity + 0.01 * pose.spin);
  if (weights == nullptr) return loss;
  weights->rods.velocities.assign(state.rods.velocities.size(), along);
  for (auto& pose : weights->rigid.bodies) {
    pose.velocity = along;
    pose.spin = 0.01 * along;
  }
  return loss;
}

TEST(RigidGradients, AgreeWithFiniteDifferences) {
  const Episode episode = crowded(false);
  Lone lone(episode.model, episode.dt);
  lone->record(40);
  const State last = lone.advance(episode.controls[1], 40);
  State weights = lone->adjoint(0);
  loss_of(last, &weights);
  lone->add_adjoint(0, weights);
  const Control by_control = lone->retreat()[0][1];
  const rigid::State by_state = lone->adjoint(0).rigid;
  const rigid::Materials by_material = lone->finish()[0].rigid;

  const auto expect = [&](double slope, double step, const auto& number_in) {
    const auto loss_with = [&](double change) {
      Episode changed = episode;
      number_in(changed.model.rigid, changed.controls[1][1]) += change;
      return loss_of(Lone(changed.model, changed.dt).advance(changed.controls[1], 40));
    };
    const double expected = (loss_with(step) - loss_with(-step)) / (2 * step);
    EXPECT_GT(std::abs(expected), 1e-3);
    EXPECT_NEAR(slope, expected, 1e-5 * std::abs(expected));
  };
  // NOLINTNEXTLINE(cppcoreguidelines-macro-usage)
#define NUMBER(place)                                                                      \
  [](rigid::Model& model [[maybe_unused]], Control& control [[maybe_unused]]) -> double& { \
    return place;                                                                          \
  }
  expect(by_state.bodies[0].position.y, 1e-9, NUMBER(model.start.bodies[0].position.y));
  expect(by_state.bodies[1].position.x, 1e-9, NUMBER(model.start.bodies[1].position.x));
  expect(by_state.bodies[4].velocity.y, 1e-7, NUMBER(model.start.bodies[4].velocity.y));
  expect(by_state.bodies[5].spin.x, 1e-5, NUMBER(model.start.bodies[5].spin.x));
  expect(by_material.bodies[3].mass, 1e-9, NUMBER(model.bodies[3].material.mass));
  expect(by_material.bodies[4].kinetic_friction, 1e-6,
         NUMBER(model.bodies[4].material.kinetic_friction));
  expect(by_control.position.y, 1e-9, NUMBER(control.position.y));
  expect(by_control.spin.z, 1e-5, NUMBER(control.spin.z));
#undef NUMBER
}

}  // namespace
}  // namespace lissom::coupled::test
