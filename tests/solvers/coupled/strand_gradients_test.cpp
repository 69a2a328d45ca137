#include <gtest/gtest.h>

#include "solvers/coupled/checks.hpp"
#include "solvers/coupled/strand_scenes.hpp"

namespace lissom::coupled::test {
namespace {

/// A coil that touches itself, a rod through it that is dragged across, and one that falls on both.
/// The variants differ in which edges touch, and in which are skipped.
Episode tangle(bool inextensible, int variant = 0) {
  const double radius = 0.004 * (1 + 0.04 * variant);
  Section section = rough(round_section(radius, 3e5, 900), 0.4 + 0.1 * variant, 0.3);
  section.damping = 3;
  Episode episode{
      .model = with_contact(), .dt = 1e-4 / (1 + 0.05 * variant), .stride = 25, .controls = {}};
  Model& model = episode.model;
  model.gravity = {0, 0, -9.81};
  const auto coil = [](double s) {
    return Vector{0.0165 * s, 0.02 * std::cos(13 * s), 0.02 * std::sin(13 * s)};
  };
  rod::RodShape shape = shape_along(coil, 21, radius, section);
  shape.rest = rod::bends_of(shape.points, shape.directors, false);
  launch(model, shape, {}, inextensible);
  const double side = 0.003 * variant;
  launch(model, straight({-0.02, side, -0.0112}, {0.04, 0, -0.0115}, 6, 0.003, section),
         {0.3, 0.05, -0.5}, inextensible);
  launch(model, straight({0.008, -0.03, 0.0265}, {side, 0.03, 0.027}, 9, 0.002, section),
         {0, 0.05, -0.8});
  std::vector<Control> controls{hold(model, 0, true), hold(model, 22),
                                load(model, 21, {-0.05, 0, 0})};
  for (int interval = 0; interval < 4; ++interval) {
    controls[1].position += Vector{5e-4, 2e-4, -5e-4};
    episode.controls.push_back(controls);
  }
  return episode;
}

class StrandGradients : public testing::TestWithParam<bool> {};

TEST_P(StrandGradients, AgreeWithDualNumbers) { expect_exact_gradients(tangle(GetParam())); }

TEST_P(StrandGradients, AgreeWithFiniteDifferences) {
  const Episode episode = tangle(GetParam());
  constexpr int watched = 27;
  const auto run = [&](Lone& lone) {
    State state;
    for (const auto& controls : episode.controls) state = lone.advance(controls, episode.stride);
    return state.rods.positions[watched].x;
  };
  Lone lone(episode.model, episode.dt);
  lone->record(100);
  run(lone);
  State seed = lone->adjoint(0);
  seed.rods.positions[watched].x = 1;
  lone->add_adjoint(0, seed);
  for (std::size_t k = 0; k < episode.controls.size(); ++k) lone->retreat();
  const double by_speed = lone->adjoint(0).rods.velocities[33].z;
  const Materials by_materials = lone->finish().front();
  double by_friction = 0;
  for (const Section& each : by_materials.sections) by_friction += each.kinetic_friction;

  const auto difference = [&](const auto& change) {
    constexpr double step = 1e-7;
    const auto loss = [&](double by) {
      Model model = episode.model;
      change(model.rods, by);
      Lone changed(model, episode.dt);
      return run(changed);
    };
    return (loss(step) - loss(-step)) / (2 * step);
  };
  // Only contact carries either of them to the watched rod.
  ASSERT_NE(by_speed, 0);
  ASSERT_NE(by_friction, 0);
  EXPECT_NEAR(difference([](rod::Model& rods, double by) { rods.start.velocities[33].z += by; }),
              by_speed, 1e-4 * std::abs(by_speed));
  EXPECT_NEAR(difference([](rod::Model& rods, double by) {
                for (Section& each : rods.sections) each.kinetic_friction += by;
              }),
              by_friction, 1e-4 * std::abs(by_friction));
}

TEST_P(StrandGradients, HaveTheSameBitsAnywhere) {
  std::vector<Episode> episodes;
  for (int variant = 0; variant < 3; ++variant) {
    episodes.push_back(tangle(GetParam(), variant));
    episodes.back().stride = 6;
  }
  expect_same_bits(episodes, GetParam() ? Precision::float32 : Precision::float64);
}

INSTANTIATE_TEST_SUITE_P(Inextensible, StrandGradients, testing::Bool());

}  // namespace
}  // namespace lissom::coupled::test
